package android.system;

import java.io.IOException;
import java.net.SocketException;

public final class ErrnoException extends Exception {
    private static final long serialVersionUID = 1;

    public final int errno;

    public ErrnoException(String function, int errno) {
        this(function, errno, null);
    }

    public ErrnoException(String function, int errno, Throwable cause) {
        super(function + " failed: " + nameOf(errno) + " (" + Kernel.errorText(errno) + ")", cause);
        this.errno = errno;
    }

    private static String nameOf(int errno) {
        String name = OsConstants.errnoName(errno);
        return name != null ? name : "errno " + errno;
    }

    public IOException rethrowAsIOException() throws IOException {
        throw new IOException(getMessage(), this);
    }

    public SocketException rethrowAsSocketException() throws SocketException {
        SocketException wrapper = new SocketException(getMessage());
        wrapper.initCause(this);
        throw wrapper;
    }
}
