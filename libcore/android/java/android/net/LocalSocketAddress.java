package android.net;

import android.system.Kernel;
import android.system.OsConstants;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

public class LocalSocketAddress {
    public enum Namespace {
        ABSTRACT,
        RESERVED,
        FILESYSTEM
    }

    private static final int MOST_PATH_BYTES = 108;

    private final String name;
    private final Namespace namespace;

    public LocalSocketAddress(String name) {
        this(name, Namespace.ABSTRACT);
    }

    public LocalSocketAddress(String name, Namespace namespace) {
        this.name = name;
        this.namespace = namespace;
    }

    public String getName() {
        return name;
    }

    public Namespace getNamespace() {
        return namespace;
    }

    /** A struct sockaddr_un of just its length. */
    ByteBuffer toRecord() throws IOException {
        String text = switch (namespace) {
            case ABSTRACT -> '\0' + name;
            case RESERVED -> "/dev/socket/" + name + '\0';
            case FILESYSTEM -> name + '\0';
        };
        byte[] path = text.getBytes(StandardCharsets.UTF_8);
        if (path.length > MOST_PATH_BYTES) throw new IOException("the socket's name is too long: " + name);
        return Kernel.record(2 + path.length).putShort((short) OsConstants.AF_UNIX).put(path).flip();
    }
}
