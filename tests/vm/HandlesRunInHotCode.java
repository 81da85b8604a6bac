import static java.lang.invoke.MethodType.methodType;
import static support.Show.attempt;
import static support.Show.line;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;

/** Handles give the same results and errors in hot code, whether they are constants there or not. */
public class HandlesRunInHotCode {
    static final MethodHandle MAXIMUM, SIZE, HASH, CHOICE, INVOKER;
    static final VarHandle COUNT, ELEMENT = MethodHandles.arrayElementVarHandle(long[].class);

    static {
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            MAXIMUM = lookup.findStatic(Math.class, "max", methodType(double.class, double.class, double.class));
            SIZE = lookup.findVirtual(List.class, "size", methodType(int.class));
            HASH = lookup.findVirtual(Object.class, "hashCode", methodType(int.class));
            CHOICE = MethodHandles.guardWithTest(lookup.findVirtual(List.class, "isEmpty", methodType(boolean.class)),
                HASH.asType(SIZE.type()), SIZE);
            INVOKER = MethodHandles.exactInvoker(SIZE.type());
            COUNT = lookup.findVarHandle(HandlesRunInHotCode.class, "count", int.class);
        } catch (ReflectiveOperationException thrown) {
            throw new AssertionError(thrown);
        }
    }

    int count;

    static double constant(Object holder, List<?> list, long[] longs, int i) throws Throwable {
        COUNT.getAndAdd(holder, 2);
        ELEMENT.setVolatile(longs, i, (long) ELEMENT.get(longs, i) + 1);
        return (double) MAXIMUM.invokeExact(1.5, (double) i) + (int) CHOICE.invokeExact(list)
            + (int) INVOKER.invokeExact(SIZE, list);
    }

    static int varying(MethodHandle handle, List<?> list) throws Throwable {
        return (int) handle.invokeExact(list);
    }

    public static void main(String[] args) throws Throwable {
        HandlesRunInHotCode holder = new HandlesRunInHotCode();
        List<?>[] lists = {new ArrayList<>(List.of(1, 2)), new LinkedList<>(), List.of(1)};
        MethodHandle[] handles = {SIZE, CHOICE};
        long[] longs = new long[4];
        double sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += constant(holder, lists[i % 3], longs, i % 4) + varying(handles[i % 2], lists[i % 3]);
        }
        line(sum, holder.count, longs[3]);
        attempt("wrong holder", () -> constant("", lists[0], longs, 0));
        attempt("no holder", () -> constant(null, lists[0], longs, 0));
        attempt("no list", () -> constant(holder, null, longs, 0));
        attempt("wrong index", () -> constant(holder, lists[0], longs, 4));
        attempt("wrong type", () -> varying(HASH, lists[0]));
    }
}
