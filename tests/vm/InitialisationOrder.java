import static support.Show.line;

/** Superclasses first, interfaces only with default methods, and each class on first real use. */
public class InitialisationOrder {
    static int note(String text) {
        line(text);
        return 1;
    }

    interface Plain { int PLAIN = note("Plain"); }
    interface Defaulting { int DEFAULTING = note("Defaulting"); default void method() {} }
    interface Below extends Defaulting { int BELOW = note("Below"); }
    static class Parent { static int inherited = note("Parent"); static void method2() {} }
    static class Child extends Parent implements Plain,
        Below { static final int CONSTANT = 5; static { note("Child"); } }
    static class Argument { static { note("Argument"); } Argument(int value) {} }
    static class Written { static int field = note("Written"); }
    static class Named { static { note("Named"); } }
    static class First { static int value = Second.value + 1; }
    static class Second { static int value = First.value + 10; }

    public static void main(String[] args) throws Throwable {
        line(Child.CONSTANT, Child.class, new Child[1].length, (Object) args instanceof Child, (Child) null);
        line(Child.inherited);
        Child.method2();
        note("before new");
        new Child();
        line(Child.PLAIN, Below.BELOW);
        new Argument(note("its argument"));
        Written.field = note("its value");
        Class.forName("InitialisationOrder$Named", false, InitialisationOrder.class.getClassLoader())
            .getDeclaredFields();
        Class.forName("[LInitialisationOrder$Named;");
        note("before forName");
        Class.forName("InitialisationOrder$Named");
        line(First.value, Second.value);
    }
}
