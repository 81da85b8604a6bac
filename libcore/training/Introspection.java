import java.io.*;
import java.lang.annotation.*;
import java.lang.invoke.*;
import java.lang.ref.*;
import java.lang.reflect.*;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.*;

/** Reflection, class loading, method handles and stack traces. */
final class Introspection {
    private Introspection() {}

    @Retention(RetentionPolicy.RUNTIME)
    @interface Marked {
        String value() default "";
    }

    @Marked("class")
    public static class Bean {
        public int count;
        public List<String> names = new ArrayList<>();

        @Marked
        public int add(int amount) {
            return count += amount;
        }
    }

    static void run() throws Throwable {
        URL[] places = {Introspection.class.getProtectionDomain().getCodeSource().getLocation()};
        try (URLClassLoader loader = new URLClassLoader(places, ClassLoader.getPlatformClassLoader())) {
            for (String name : List.of("Data", "Data$Item", "Data$Color", "Data$Tree", "Threads",
                    "java.util.TreeMap")) {
                inspect(Class.forName(name, false, loader));
            }
            reflect(loader.loadClass(Bean.class.getName()));
            LibraryTraining.use(loader.getResource("Data.class"), loader.getResource("none"),
                    Collections.list(loader.getResources("META-INF/MANIFEST.MF")),
                    ServiceLoader.load(Runnable.class, loader).findFirst());
            LibraryTraining.fail(() -> loader.loadClass("no.Such"), () -> Class.forName("no.Such"),
                    () -> Bean.class.getMethod("none"), () -> Bean.class.getDeclaredField("none"));
        }
        handles();
        var trace = new StringWriter();
        new IllegalStateException("outer", new IOException("inner")).printStackTrace(new PrintWriter(trace));
        LibraryTraining.use(Thread.currentThread().getStackTrace(), new WeakReference<>(trace).get(),
                new SoftReference<>(trace).get(), StackWalker.getInstance().walk(frames -> frames.limit(2).toList()));
    }

    private static void inspect(Class<?> type) {
        LibraryTraining.use(type.getSimpleName(), type.getPackageName(), type.getInterfaces(), type.getAnnotations(),
                type.getGenericSuperclass(), type.getEnumConstants(), type.getRecordComponents(),
                type.getConstructors(), type.getDeclaredConstructors(), type.getFields(), type.getModule(),
                type.getPackage(), type.toString());
        for (Field field : type.getDeclaredFields()) LibraryTraining.use(field.getName(), field.getGenericType());
        for (Method method : type.getMethods()) {
            LibraryTraining.use(method.getName(), method.getParameterTypes(), method.getGenericReturnType(),
                    Modifier.isStatic(method.getModifiers()), method.hashCode(), method.getAnnotation(Marked.class));
        }
    }

    private static void reflect(Class<?> type) throws ReflectiveOperationException {
        Runnable proxy = (Runnable) Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {Runnable.class},
                (self, method, arguments) -> null);
        for (int i = 0; i < 30; i++) {
            Object bean = type.getDeclaredConstructor().newInstance();
            Field count = type.getDeclaredField("count"), names = type.getField("names");
            count.setAccessible(true);
            count.set(bean, type.getMethod("add", int.class).invoke(bean, i));
            names.set(bean, names.get(bean));
            proxy.run();
            LibraryTraining.use(count.get(bean), Bean.class.getAnnotation(Marked.class).value(), type.cast(bean));
        }
    }

    private static void handles() throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle add = lookup.findVirtual(Bean.class, "add", MethodType.methodType(int.class, int.class));
        MethodHandle text = lookup.findStatic(String.class, "valueOf", MethodType.methodType(String.class, int.class));
        VarHandle count = lookup.findVarHandle(Bean.class, "count", int.class);
        Bean bean = (Bean) lookup.findConstructor(Bean.class, MethodType.methodType(void.class)).invoke();
        MethodHandle chain = MethodHandles.dropArguments(MethodHandles.filterReturnValue(add.bindTo(bean), text), 1,
                long.class);
        for (int i = 0; i < 140; i++) {
            LibraryTraining.use((String) chain.invokeExact(i, 1L), add.invoke(bean, (Object) i),
                    add.invokeWithArguments(bean, 1), count.compareAndSet(bean, i, 0));
        }
    }
}
