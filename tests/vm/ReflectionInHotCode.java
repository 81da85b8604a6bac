import static support.Show.attempt;
import static support.Show.line;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;

/** Reflection that is called often checks the same caller, and wraps the same errors, as at first. */
public class ReflectionInHotCode {
    static class Inner {
        static Class<?> caller() { return MethodHandles.lookup().lookupClass(); }
    }

    private ReflectionInHotCode(int unused) {}

    private static long divide(long a, int b) { return a / b; }

    static long call(Method method, Object a, Object b) throws Exception { return (Long) method.invoke(null, a, b); }

    public static void main(String[] args) throws Exception {
        Method divide = ReflectionInHotCode.class.getDeclaredMethod("divide", long.class, int.class);
        Constructor<?> constructor = ReflectionInHotCode.class.getDeclaredConstructor(int.class);
        long sum = 0;
        for (int i = 0; i < 25_000; i++) {
            sum += call(divide, 100, 7) + (constructor.newInstance(1) == null ? 0 : 1);
            if (i % 16 == 0 && Inner.caller() != Inner.class) line("wrong caller", i);
        }
        line(sum);
        attempt("throws", () -> call(divide, 1, 0));
        attempt("wrong argument", () -> call(divide, 1, 1L));
        Method hidden = Integer.class.getDeclaredMethod("toUnsignedString0", int.class, int.class);
        attempt("not accessible", () -> call(hidden, 1, 1));
    }
}
