import static java.lang.invoke.MethodType.methodType;
import static support.Show.attempt;
import static support.Show.line;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.util.function.IntBinaryOperator;

/** The combinators, called often enough for the library to specialise them. */
public class MethodHandlesCombined {
    static int subtract(int a, int b) { return a - b; }
    static boolean positive(int a) { return a > 0; }
    static int recover(ArithmeticException thrown, int a) { return -a; }
    static int cleanUp(Throwable thrown, int result) { return result + 1000; }

    static MethodHandle own(String name, Class<?> result, Class<?>... parameters) throws ReflectiveOperationException {
        return MethodHandles.lookup().findStatic(MethodHandlesCombined.class, name, methodType(result, parameters));
    }

    public static void main(String[] args) throws Throwable {
        MethodHandle subtract = own("subtract", int.class, int.class, int.class);
        MethodHandle decrement = MethodHandles.insertArguments(subtract, 1, 1),
            identity = MethodHandles.identity(int.class);
        MethodHandle divide = MethodHandles.lookup().findStatic(Math.class, "floorDiv", subtract.type());
        line(MethodHandles.permuteArguments(subtract, subtract.type(), 1, 0).invoke(1, 10),
            MethodHandles.filterArguments(subtract, 1, decrement).invoke(10, 5),
            MethodHandles.filterReturnValue(subtract, decrement).invoke(10, 5),
            MethodHandles.foldArguments(subtract, decrement).invoke(10),
            MethodHandles.collectArguments(subtract, 0, subtract).invoke(10, 3, 2),
            subtract.asSpreader(int[].class, 2).invoke(new int[] {9, 4}),
            MethodHandles.identity(long[].class).asCollector(long[].class, 3).invoke(1, 2, 3),
            MethodHandles.explicitCastArguments(identity, methodType(byte.class, double.class)).invoke(300.7));
        MethodHandle guarded = MethodHandles.guardWithTest(own("positive", boolean.class, int.class), decrement,
            identity);
        MethodHandle caught = MethodHandles.catchException(divide, ArithmeticException.class,
            own("recover", int.class, ArithmeticException.class, int.class));
        int total = 0;
        for (int i = -5; i < 200; i++) total += (int) guarded.invokeExact(i) + (int) caught.invokeExact(1000, i);
        line(total, MethodHandles.tryFinally(subtract, own("cleanUp", int.class, Throwable.class, int.class)).invoke(3,
            1),
            MethodHandles.countedLoop(MethodHandles.constant(int.class, 5), MethodHandles.zero(int.class), subtract)
            .invoke(),
            MethodHandles.exactInvoker(subtract.type()).invoke(subtract, 2, 1),
            MethodHandles.arrayElementGetter(String[].class).bindTo(new String[] {"element"}).invoke(0),
            MethodHandleProxies.asInterfaceInstance(IntBinaryOperator.class, subtract).applyAsInt(8, 1));
        attempt("throwing", () -> MethodHandles.throwException(void.class,
            IOException.class).invoke(new IOException()));
    }
}
