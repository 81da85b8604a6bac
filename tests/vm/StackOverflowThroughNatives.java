// options: -Xss512k -Dsun.reflect.inflationThreshold=2147483647

import static java.lang.invoke.MethodType.methodType;
import static support.Show.attempt;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** Recursion that passes through the VM's own code overflows as cleanly. */
public class StackOverflowThroughNatives {
    static Method method;
    static MethodHandle handle;

    public static void reflectively() throws Throwable {
        try {
            method.invoke(null);
        } catch (InvocationTargetException wrapper) {
            throw wrapper.getCause();
        }
    }

    public static void byHandle() throws Throwable {
        handle.invokeExact();
    }

    public static void main(String[] args) throws Throwable {
        method = StackOverflowThroughNatives.class.getMethod("reflectively");
        handle = MethodHandles.lookup().findStatic(StackOverflowThroughNatives.class, "byHandle",
            methodType(void.class));
        // Loads what the deepest frame will need.
        new InvocationTargetException(null);
        attempt("reflection", () -> reflectively());
        attempt("method handle", () -> byHandle());
        List<Object> list = new ArrayList<>();
        list.add(List.of(list));
        attempt("hashCode of a cycle", () -> list.hashCode());
    }
}
