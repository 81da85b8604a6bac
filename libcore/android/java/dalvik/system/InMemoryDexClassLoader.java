package dalvik.system;

import java.nio.ByteBuffer;

public final class InMemoryDexClassLoader extends BaseDexClassLoader {
    static {
        registerAsParallelCapable();
    }

    public InMemoryDexClassLoader(ByteBuffer buffer, ClassLoader parent) {
        this(new ByteBuffer[] {buffer}, parent);
    }

    public InMemoryDexClassLoader(ByteBuffer[] buffers, ClassLoader parent) {
        this(buffers, null, parent);
    }

    public InMemoryDexClassLoader(ByteBuffer[] buffers, String librarySearchPath, ClassLoader parent) {
        super(buffers, librarySearchPath, parent);
    }
}
