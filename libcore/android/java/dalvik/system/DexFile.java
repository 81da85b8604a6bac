package dalvik.system;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;

/** A DEX file, or an archive of classes.dex and its successors, from which any loader can define classes. */
public final class DexFile {
    private final String name;
    private final Map<ClassLoader, Long> copies = new WeakHashMap<>();
    private volatile byte[] odex;

    public DexFile(File file) throws IOException {
        this(file.getPath());
    }

    public DexFile(String path) throws IOException {
        this(path, read(path));
    }

    DexFile(String name, byte[] contents) throws IOException {
        this.name = name;
        odex = index(name, contents);
    }

    /** Nothing is written to {@code outputPath}. */
    public static DexFile loadDex(String sourcePath, String outputPath, int flags) throws IOException {
        return new DexFile(sourcePath);
    }

    public static boolean isDexOptNeeded(String path) throws IOException {
        new FileInputStream(path).close();
        return false;
    }

    public String getName() {
        return name;
    }

    public Enumeration<String> entries() {
        return Collections.enumeration(List.of(listClasses(openOdex())));
    }

    /** Null if there is no such class. The name may have dots or slashes. */
    public Class<?> loadClass(String className, ClassLoader loader) {
        ClassLoader definer = loader != null ? loader : ClassLoader.getSystemClassLoader();
        return define(copyOf(definer), Objects.requireNonNull(className), definer);
    }

    /** The classes that have been defined stay. */
    public void close() throws IOException {
        odex = null;
    }

    @Override
    public String toString() {
        return name;
    }

    private static byte[] read(String path) throws IOException {
        try (InputStream input = new FileInputStream(path)) {
            return input.readAllBytes();
        }
    }

    private byte[] openOdex() {
        byte[] open = odex;
        if (open == null) throw new IllegalStateException(name + " is closed");
        return open;
    }

    private synchronized long copyOf(ClassLoader loader) {
        byte[] open = openOdex();
        Long copy = copies.get(loader);
        if (copy == null) copies.put(loader, copy = copyFor(loader, open));
        return copy;
    }

    private static native byte[] index(String name, byte[] contents) throws IOException;

    private static native String[] listClasses(byte[] odex);

    private static native long copyFor(ClassLoader loader, byte[] odex);

    private static native Class<?> define(long copy, String name, ClassLoader loader);

    /** Null unless it is one of Android's classes. */
    static native Class<?> findAndroidClass(String name);
}
