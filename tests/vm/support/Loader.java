package support;

import java.lang.reflect.InvocationTargetException;
import java.util.Map;

/** A class loader for classes in the form that Assembler reads. It prefers its own classes to its parent's. */
public class Loader extends ClassLoader {
    private final Map<String, byte[]> classes;

    public Loader(String source) {
        this(source, Loader.class.getClassLoader());
    }

    public Loader(String source, ClassLoader parent) {
        super(parent);
        classes = Assembler.assemble(source);
    }

    /** Prints what comes of calling Main.run(). */
    public static void runAssembly(String label, String source) {
        Loader loader = new Loader(source);
        Show.attempt(label, () -> loader.call("Main", "run"));
    }

    /** Calls a public static method, and throws what it throws. */
    public Object call(String className, String methodName, Object... arguments) throws Throwable {
        for (var method : loadClass(className).getDeclaredMethods()) {
            if (!method.getName().equals(methodName)) continue;
            try {
                return method.invoke(null, arguments);
            } catch (InvocationTargetException wrapper) {
                throw wrapper.getCause();
            }
        }
        throw new NoSuchMethodException(methodName);
    }

    public Class<?> define(String name, byte[] bytes) {
        return defineClass(name, bytes, 0, bytes.length);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!classes.containsKey(name)) return super.loadClass(name, resolve);
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : define(name, classes.get(name));
    }
}
