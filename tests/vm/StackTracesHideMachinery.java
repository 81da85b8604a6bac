import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import java.util.Optional;

/** Frames of lambdas' classes and method handles are hidden; those of reflection are not. */
public class StackTracesHideMachinery {
    public static void fail() {
        throw new IllegalStateException();
    }

    public static void main(String[] args) throws Throwable {
        Runnable reference = StackTracesHideMachinery::fail;
        MethodHandle handle = MethodHandles.lookup()
            .findStatic(StackTracesHideMachinery.class, "fail", methodType(void.class));
        try {
            Optional.of(1).ifPresent(value -> reference.run());
        } catch (IllegalStateException thrown) {
            thrown.printStackTrace(System.out);
        }
        try {
            MethodHandles.dropArguments(handle, 0, int.class).invoke((byte) 1);
        } catch (IllegalStateException thrown) {
            thrown.printStackTrace(System.out);
        }
        try {
            StackTracesHideMachinery.class.getMethod("fail").invoke(null);
        } catch (InvocationTargetException thrown) {
            thrown.printStackTrace(System.out);
        }
    }
}
