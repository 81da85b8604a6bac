import static support.Show.attempt;
import static support.Show.line;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Access modes on fields, elements and byte views. */
public class VarHandles {
    static long shared;
    final int fixed = 0;
    int number;
    byte narrow;
    double real;
    String text;

    public static void main(String[] args) throws Throwable {
        Lookup lookup = MethodHandles.lookup();
        VarHandles object = new VarHandles();
        VarHandle number = lookup.findVarHandle(VarHandles.class, "number", int.class);
        VarHandle narrow = lookup.findVarHandle(VarHandles.class, "narrow", byte.class);
        VarHandle real = lookup.findVarHandle(VarHandles.class, "real", double.class);
        VarHandle text = lookup.findVarHandle(VarHandles.class, "text", String.class);
        VarHandle wide = lookup.findStaticVarHandle(VarHandles.class, "shared", long.class);
        number.setRelease(object, 5);
        line(number.compareAndSet(object, 4, 9), number.compareAndSet(object, 5, 6), (int) number.getAndAdd(object, 10),
            (int) number.getAndBitwiseXor(object, 1), (long) number.getAcquire(object), number.getOpaque(object));
        line(narrow.getAndAdd(object, (byte) -3), narrow.compareAndExchange(object, (byte) -3, (byte) 4), object.narrow,
            real.getAndAdd(object, 1.5), real.compareAndSet(object, 1.5, -0.0), real.compareAndSet(object, 0.0, 1.0));
        line(text.getAndSet(object, "a"), text.compareAndExchange(object, "a", "b"), object.text,
            wide.getAndBitwiseOr(1L << 40), shared);
        VarHandle element = MethodHandles.arrayElementVarHandle(Object[].class);
        VarHandle view = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
        byte[] bytes = new byte[8];
        view.set(bytes, 1, 0x01020304);
        VarHandle.fullFence();
        line(bytes, view.get(bytes, 2), number.toMethodHandle(VarHandle.AccessMode.GET_VOLATILE).invoke(object));
        attempt("a misaligned atomic", () -> view.getAndAdd(bytes, 1, 1));
        attempt("out of bounds", () -> element.getVolatile(new String[1], 1));
        attempt("a misfit element", () -> element.setVolatile(new String[1], 0, 1));
        attempt("a wrong type", () -> number.set(object, "text"));
        attempt("inexact", () -> (long) number.withInvokeExactBehavior().get(object));
        attempt("no receiver", () -> number.get((VarHandles) null));
        attempt("adding strings", () -> text.getAndAdd(object, "a"));
        attempt("a final", () -> lookup.findVarHandle(VarHandles.class, "fixed", int.class).set(object, 1));
    }
}
