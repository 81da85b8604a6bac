package android.net;

import android.system.Kernel;
import android.system.OsConstants;
import java.io.Closeable;
import java.io.FileDescriptor;
import java.io.IOException;

public class LocalServerSocket implements Closeable {
    private static final int BACKLOG = 50;

    private final LocalSocket socket;
    private final boolean ownsDescriptor;

    /** Listens in the abstract namespace. */
    public LocalServerSocket(String name) throws IOException {
        socket = new LocalSocket();
        ownsDescriptor = true;
        try {
            socket.bind(new LocalSocketAddress(name));
            LocalSocket.call("listen", socket.open(), BACKLOG);
        } catch (IOException failure) {
            socket.close();
            throw failure;
        }
    }

    /** Listens on a socket that is bound already, and that stays the caller's to close. */
    public LocalServerSocket(FileDescriptor bound) throws IOException {
        socket = new LocalSocket(bound, false);
        ownsDescriptor = false;
        LocalSocket.call("listen", bound, BACKLOG);
    }

    public LocalSocket accept() throws IOException {
        long number = LocalSocket.call("accept4", socket.open(), null, null, OsConstants.SOCK_CLOEXEC);
        return new LocalSocket(Kernel.descriptor(number), true);
    }

    public LocalSocketAddress getLocalSocketAddress() {
        return socket.getLocalSocketAddress();
    }

    public FileDescriptor getFileDescriptor() {
        return socket.getFileDescriptor();
    }

    @Override
    public void close() throws IOException {
        if (ownsDescriptor) socket.close();
    }
}
