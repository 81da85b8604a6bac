package dalvik.system;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Loads classes from DEX, and resources from the archives and folders of the same path. */
public class BaseDexClassLoader extends ClassLoader {
    static {
        registerAsParallelCapable();
    }

    private static final class Resources extends URLClassLoader {
        Resources() {
            super(new URL[0], null);
        }

        void add(File place) throws IOException {
            addURL(place.toURI().toURL());
        }
    }

    private final List<DexFile> files = new CopyOnWriteArrayList<>();
    /** As on Android, a file that cannot be read shows only when a class is not found. */
    private final List<IOException> failures = new CopyOnWriteArrayList<>();
    private final Resources resources = new Resources();
    private final List<String> libraryFolders;

    /** Nothing is written to {@code optimizedDirectory}. */
    public BaseDexClassLoader(String dexPath, File optimizedDirectory, String librarySearchPath, ClassLoader parent) {
        super(parent);
        libraryFolders = split(librarySearchPath);
        addDexPath(dexPath);
    }

    BaseDexClassLoader(ByteBuffer[] buffers, String librarySearchPath, ClassLoader parent) {
        this("", null, librarySearchPath, parent);
        for (ByteBuffer buffer : buffers) {
            byte[] contents = new byte[buffer.remaining()];
            buffer.duplicate().get(contents);
            try {
                files.add(new DexFile("InMemoryDexFile", contents));
            } catch (IOException failure) {
                failures.add(failure);
            }
        }
    }

    private static List<String> split(String path) {
        List<String> elements = new ArrayList<>(path == null ? List.of() : List.of(path.split(File.pathSeparator)));
        elements.removeIf(String::isEmpty);
        return elements;
    }

    public final void addDexPath(String dexPath) {
        if (dexPath == null) throw new NullPointerException("dexPath == null");
        for (String element : split(dexPath)) {
            File place = new File(element);
            try {
                if (!element.endsWith(".dex")) resources.add(place);
                if (!place.isDirectory()) files.add(new DexFile(place));
            } catch (IOException failure) {
                failures.add(failure);
            }
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        for (DexFile file : name.contains("/") ? List.<DexFile>of() : files) {
            Class<?> found = file.loadClass(name, this);
            if (found != null) return found;
        }
        // On Android these are the boot loader's, so they are there whatever the parent is.
        Class<?> found = DexFile.findAndroidClass(name);
        if (found != null) return found;
        ClassNotFoundException missing =
                new ClassNotFoundException("Didn't find class \"" + name + "\" on path: " + files);
        failures.forEach(missing::addSuppressed);
        throw missing;
    }

    @Override
    protected URL findResource(String name) {
        return resources.findResource(name);
    }

    @Override
    protected Enumeration<URL> findResources(String name) {
        try {
            return resources.findResources(name);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public String findLibrary(String name) {
        for (String folder : libraryFolders) {
            File library = new File(folder, System.mapLibraryName(name));
            if (library.isFile()) return library.getAbsolutePath();
        }
        return null;
    }

    public String getLdLibraryPath() {
        return String.join(File.pathSeparator, libraryFolders);
    }

    @Override
    public String toString() {
        return getClass().getName() + files;
    }
}
