import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.Callable;

/** Goes through the JNI function table, area by area. table.c has the native side. */
public class FunctionTable {
    interface Named {
        default String name() { return "default"; }
        String kind();
    }

    static class Base implements Named {
        boolean z; byte b; char c; short s; int i; long j; float f; double d; Object l;
        static boolean sz; static byte sb; static char sc; static short ss; static int si;
        static long sj; static float sf; static double sd; static Object sl;
        int hidden = 1;

        Base() {}
        Base(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) {
            this.z = z; this.b = b; this.c = c; this.s = s; this.i = i; this.j = j; this.f = f; this.d = d; this.l = l;
        }
        Base(int unused) { throw new IllegalStateException("from a constructor"); }

        boolean m(boolean x) { return !x; }
        byte m(byte x) { return (byte) -x; }
        char m(char x) { return (char) (x + 1); }
        short m(short x) { return (short) -x; }
        int m(int x) { return -x; }
        long m(long x) { return -x; }
        float m(float x) { return -x; }
        double m(double x) { return -x; }
        Object m(Object x) { return "base " + x; }
        void m() { System.out.println("Base.m"); }

        static boolean t(boolean x) { return !x; }
        static byte t(byte x) { return (byte) (x / 2); }
        static char t(char x) { return (char) (x / 2); }
        static short t(short x) { return (short) (x / 2); }
        static int t(int x) { return x / 2; }
        static long t(long x) { return x / 2; }
        static float t(float x) { return x / 2; }
        static double t(double x) { return x / 2; }
        static Object t(Object x) { return "static " + x; }
        static void t() { System.out.println("Base.t"); }

        private String secret() { return "private"; }
        public String kind() { return "base"; }
        @Override public String toString() {
            return Arrays.asList(z, b, (int) c, s, i, j, f, d, l, sz, sb, (int) sc, ss, si, sj, sf, sd, sl).toString();
        }
    }

    static class Derived extends Base {
        static int hidden = 2;
        @Override boolean m(boolean x) { return x; }
        @Override byte m(byte x) { return x; }
        @Override char m(char x) { return x; }
        @Override short m(short x) { return x; }
        @Override int m(int x) { return x; }
        @Override long m(long x) { return x; }
        @Override float m(float x) { return x; }
        @Override double m(double x) { return x; }
        @Override Object m(Object x) { return "derived " + x; }
        @Override void m() { System.out.println("Derived.m"); }
        @Override public String kind() { return "derived"; }
    }

    static class Lazy {
        static { System.out.println("Lazy is initialised"); }
    }

    static class Defined {
        @Override public String toString() { return "defined"; }
    }

    static void show(String label, Object value) {
        String text = Arrays.deepToString(new Object[] {value});
        StringBuilder ascii = new StringBuilder();
        text.chars().forEach(c -> ascii.append(c < ' ' || c > '~' ? "\\u" + Integer.toHexString(c) : "" + (char) c));
        System.out.println(label + " " + ascii);
    }

    static void attempt(String label, Callable<Object> action) {
        try {
            show(label, action.call());
        } catch (Throwable thrown) {
            show(label, thrown);
        }
    }

    static void fail() { throw new IllegalArgumentException("from Java"); }

    static native int countEmptyEntries();
    static native void fields(Object object);
    static native void calls(Object object);
    static native void constructors();
    static native void arrays();
    static native void strings(String text);
    static native void references();
    static native void exceptions();
    static native void classes();
    static native void members();
    static native void buffers(Object direct, Object onHeap);
    static native void monitors(Object lock);
    static native Class<?> find(String name);
    static native Class<?> define(String name, ClassLoader loader, byte[] bytes);
    static native Object reflectBack(Object member, boolean isField);
    static native long sumCritically(int[] first, int[] second);
    static native int churn(int rounds);

    public static void main(String[] arguments) throws Exception {
        System.loadLibrary("table");
        show("empty entries", countEmptyEntries());
        fields(new Derived());
        calls(new Derived());
        constructors();
        arrays();
        for (String text : new String[] {"plain", "caf\u00e9\0!", "\u20ac\ud83d\ude00\ud800x"}) strings(text);
        references();
        exceptions();
        classes();
        members();
        buffers(ByteBuffer.allocateDirect(16).put(4, (byte) 9).position(4).slice().asIntBuffer(),
                ByteBuffer.allocate(1));
        monitors(new Object());

        for (String name : new String[] {"FunctionTable$Lazy", "[[I", "[Ljava/lang/String;", "java/sql/Date",
                "java.lang.String", "no/Such", "[Lno/Such;", "I", "", "[", null}) {
            attempt("find " + name, () -> find(name));
        }
        byte[] bytes = FunctionTable.class.getResourceAsStream("FunctionTable$Defined.class").readAllBytes();
        ClassLoader loader = new ClassLoader("own", null) {};
        attempt("define", () -> define("FunctionTable$Defined", loader, bytes).getClassLoader().getName());
        attempt("define, unnamed", () -> define(null, new ClassLoader(null) {}, bytes));
        attempt("define, misnamed", () -> define("Other", loader, bytes));

        Method method = Base.class.getDeclaredMethod("m", long.class);
        Constructor<?> constructor = Base.class.getDeclaredConstructor();
        Field field = Base.class.getDeclaredField("sd");
        show("reflected", new Object[] {reflectBack(method, false), reflectBack(constructor, false),
                reflectBack(field, true)});

        int[] first = {1, 2, 3}, second = {10, 20, 30};
        show("critical", new Object[] {sumCritically(first, second), first});
        show("churn", churn(3000));
    }
}
