import static java.lang.invoke.MethodType.methodType;
import static support.Show.explain;
import static support.Show.line;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.List;
import support.Show;

/** Misused reflection and method handles fail in HotSpot's words. */
public class MessagesOfReflection {
    abstract static class Shape {
        abstract void draw();
    }

    static class Square extends Shape {
        void draw() {}

        static Object findAbstract() throws ReflectiveOperationException {
            return MethodHandles.lookup().findSpecial(Shape.class, "draw", methodType(void.class), Square.class);
        }
    }

    public long twice(long value) {
        return 2 * value;
    }

    public static void main(String[] args) throws Throwable {
        calls();
        arrays();
        names();
        handles();
    }

    static void calls() throws Exception {
        Method twice = MessagesOfReflection.class.getMethod("twice", long.class);
        twice.setAccessible(true);
        Object receiver = new MessagesOfReflection();
        explain("null receiver", () -> twice.invoke(null, 1));
        explain("wrong receiver", () -> twice.invoke("text", 1));
        explain("too few", () -> twice.invoke(receiver));
        explain("null primitive", () -> twice.invoke(receiver, (Object) null));
        explain("narrowing", () -> twice.invoke(receiver, 1.5));
        explain("no box", () -> twice.invoke(receiver, "1"));
    }

    static void arrays() {
        explain("no array", () -> Array.getLength("text"));
        explain("index", () -> Array.get(new int[1], 1));
        explain("get from references", () -> Array.getInt(new Integer[] {1}, 0));
        explain("set in references", () -> Array.setInt(new Integer[1], 0, 1));
        explain("narrowing", () -> Array.getInt(new long[1], 0));
        explain("element class", () -> Array.set(new String[1], 0, 1));
        explain("null primitive", () -> Array.set(new int[1], 5, null));
        explain("negative", () -> Array.newInstance(int.class, 0, -3));
        explain("void", () -> Array.newInstance(void.class, 1));
        explain("no dimensions", () -> Array.newInstance(int.class, new int[0]));
        explain("too deep", () -> Array.newInstance(int[].class, new int[255]));
    }

    static void names() {
        for (String name : List.of("", "int", "a..b", ".a", "a;b", "java/lang/String", "[V", "[La.B;", "[La.B", "[")) {
            explain(name, () -> Class.forName(name));
            explain(name, () -> Class.forName(name, false, null));
        }
    }

    static void handles() throws Exception {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        Class<?> own = MessagesOfReflection.class;
        withCause(() -> lookup.findVirtual(own, "twice", methodType(void.class)));
        withCause(() -> lookup.findStatic(own, "twice", methodType(long.class, long.class)));
        withCause(() -> lookup.findVirtual(own, "arrays", methodType(void.class)));
        withCause(() -> lookup.findGetter(own, "value", int.class));
        withCause(() -> lookup.findVirtual(String.class, "isLatin1", methodType(boolean.class)));
        withCause(Square::findAbstract);
        MethodHandle constant = MethodHandles.constant(int.class, 1);
        for (String name : List.of("invoke", "invokeExact")) {
            withCause(() -> MethodHandle.class.getMethod(name, Object[].class).invoke(constant, (Object) new Object[0]));
        }
    }

    static void withCause(Show.Action action) {
        try {
            action.run();
        } catch (Throwable thrown) {
            line(thrown, "<", thrown.getCause());
        }
    }
}
