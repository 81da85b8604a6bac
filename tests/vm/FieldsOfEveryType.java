import static support.Show.line;

/** Fields of mixed widths do not overlap, across a hierarchy; a field can hide another. */
public class FieldsOfEveryType {
    interface Constants {
        int[] SHARED = {42};
    }

    static class Parent implements Constants {
        static byte staticByte;
        static long staticLong;
        static volatile double staticDouble;
        static char staticChar;
        byte b;
        long l;
        boolean z;
        Object o;
        int hidden = 1;
    }

    static class Child extends Parent implements Cloneable {
        char c;
        volatile double d;
        short s;
        float f;
        volatile byte last;
        int hidden = 2;

        void show() {
            line(b, l, z, o, (int) c, d, s, f, last, hidden, super.hidden);
            line(staticByte, staticLong, staticDouble, (int) staticChar, Child.SHARED);
        }

        Child copy() throws CloneNotSupportedException {
            return (Child) clone();
        }
    }

    public static void main(String[] args) throws Throwable {
        Child child = new Child();
        child.show();
        child.last = child.b = Child.staticByte = -1;
        child.l = Child.staticLong = Long.MIN_VALUE + 1;
        child.z = true;
        child.o = "object";
        child.c = Child.staticChar = '\uffff';
        child.d = Child.staticDouble = -1e100;
        child.s = -2;
        child.f = 0.25f;
        ((Parent) child).hidden = 10;
        child.show();
        child.copy().show();
        try {
            new FieldsOfEveryType().clone();
        } catch (CloneNotSupportedException thrown) {
            line(thrown);
        }
    }
}
