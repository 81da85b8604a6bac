/** A value that is cast twice in one expression has both types. */
public class CastsOfOneValueKeepTheirTypes {
    static class Base {
        int count = 1;
    }

    static class Derived extends Base implements Runnable {
        int extra = 2;

        public void run() {}
    }

    static int sum(Derived derived, Base base, Runnable runnable) {
        return derived.extra + base.count;
    }

    static int arguments(Object value) {
        return sum((Derived) value, (Base) value, (Runnable) value);
    }

    static int assignment(Object value) {
        return ((Derived) value).extra = ((Base) value).count + 40;
    }

    public static void main(String[] arguments) {
        System.out.println(arguments(new Derived()));
        System.out.println(assignment(new Derived()));
    }
}
