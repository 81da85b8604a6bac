import java.util.concurrent.Callable;

/** How native methods find their functions, and how values reach them. binding.c has the native side. */
public class Binding {
    static class Inner_Class {
        static native int caf\u00e9_1();
    }

    static native int overloaded(int x);
    static native int overloaded(String[] x, long[][] y);
    static native int missing(int x, String[] y);
    static native int registered();
    static native int register(String name, String descriptor);
    static native void unregister();
    static native Class<?> foundOnLoad();
    static int plain() { return 0; }

    static native String spread(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l,
            double d2, double d3, double d4, double d5, double d6, double d7, double d8, float f2, byte b2, long j2);
    static native boolean asBoolean(int x);
    static native byte asByte(int x);
    static native char asChar(int x);
    static native short asShort(int x);
    static native float asFloat(double x);
    native Object receiver();

    synchronized native boolean holds(Object lock);
    static synchronized native void throwHolding();
    static native int recurse(int depth);
    static int bounce(int depth) { return depth == 0 ? 0 : recurse(depth - 1) + 1; }

    static void attempt(String label, Callable<Object> action) {
        try {
            System.out.println(label + " " + action.call());
        } catch (Throwable thrown) {
            System.out.println(label + " " + thrown);
        }
    }

    public static void main(String[] arguments) {
        attempt("before loading", () -> overloaded(1));
        System.loadLibrary("binding");
        System.loadLibrary("binding");
        attempt("on load", Binding::foundOnLoad);
        attempt("escapes", () -> Inner_Class.caf\u00e9_1());
        attempt("long names", () -> overloaded(1) + " " + overloaded(null, null));
        attempt("missing", () -> missing(0, null));
        attempt("registered on load", Binding::registered);
        unregister();
        attempt("unregistered", Binding::registered);
        attempt("register", () -> register("registered", "()I") + " " + registered());
        attempt("register, not native", () -> register("plain", "()I"));
        attempt("register, no such", () -> register("registered", "(I)I"));

        attempt("arguments", () -> spread(true, (byte) -2, '\uffff', (short) -4, -5, Long.MIN_VALUE, 7.5f, 8.5, "nine",
                2, 3, 4, 5, 6, 7, 8, -0.25f, (byte) -128, 1L << 40));
        for (int x : new int[] {0, 1, 2, 0x100, 0x18080}) {
            System.out.println(asBoolean(x) + " " + asByte(x) + " " + (int) asChar(x) + " " + asShort(x) + " "
                    + asFloat(x / 3.0));
        }
        Binding object = new Binding();
        attempt("receiver", () -> object.receiver() == object);
        attempt("synchronized", () -> object.holds(object) + " " + Thread.holdsLock(object));
        try {
            throwHolding();
        } catch (IllegalStateException thrown) {
            System.out.println(thrown.getStackTrace()[0] + " " + Thread.holdsLock(Binding.class));
        }
        attempt("recursion", () -> bounce(100));
        attempt("endless recursion", () -> bounce(-1));
        try {
            System.load("/no/such/library.so");
        } catch (UnsatisfiedLinkError error) {
            System.out.println(error);
        }
    }
}
