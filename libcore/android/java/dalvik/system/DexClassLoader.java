package dalvik.system;

public class DexClassLoader extends BaseDexClassLoader {
    static {
        registerAsParallelCapable();
    }

    public DexClassLoader(String dexPath, String optimizedDirectory, String librarySearchPath, ClassLoader parent) {
        super(dexPath, null, librarySearchPath, parent);
    }
}
