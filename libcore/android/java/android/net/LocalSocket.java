package android.net;

import static android.system.OsConstants.*;

import android.system.ErrnoException;
import android.system.Kernel;
import android.system.Os;
import java.io.Closeable;
import java.io.FileDescriptor;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;

/** A Unix-domain socket. It passes no descriptors. */
public class LocalSocket implements Closeable {
    public static final int SOCKET_DGRAM = 1, SOCKET_STREAM = 2, SOCKET_SEQPACKET = 3;

    private static final int FIONREAD = 0x541b;
    /** A call copies its bytes, so a huge array goes in pieces. No packet is as large. */
    private static final int MOST_BYTES_PER_CALL = 1 << 20;

    private final int type;
    private FileDescriptor descriptor;
    private LocalSocketAddress localAddress;
    private boolean isConnected, isBound;
    private volatile int timeoutMillis;

    public LocalSocket() {
        this(SOCKET_STREAM);
    }

    public LocalSocket(int type) {
        this.type = switch (type) {
            case SOCKET_DGRAM -> SOCK_DGRAM;
            case SOCKET_STREAM -> SOCK_STREAM;
            case SOCKET_SEQPACKET -> SOCK_SEQPACKET;
            default -> throw new IllegalArgumentException("unknown socket type " + type);
        };
    }

    LocalSocket(FileDescriptor open, boolean isConnected) {
        this();
        descriptor = open;
        this.isConnected = isConnected;
        isBound = true;
    }

    public void connect(LocalSocketAddress endpoint) throws IOException {
        if (isConnected()) throw new IOException("already connected");
        ByteBuffer address = endpoint.toRecord();
        call("connect", open(), address, address.remaining());
        synchronized (this) {
            isConnected = isBound = true;
        }
    }

    public synchronized void bind(LocalSocketAddress endpoint) throws IOException {
        if (isBound) throw new IOException("already bound");
        ByteBuffer address = endpoint.toRecord();
        call("bind", open(), address, address.remaining());
        localAddress = endpoint;
        isBound = true;
    }

    public synchronized boolean isConnected() {
        return isConnected;
    }

    public synchronized boolean isBound() {
        return isBound;
    }

    public synchronized LocalSocketAddress getLocalSocketAddress() {
        return localAddress;
    }

    public synchronized FileDescriptor getFileDescriptor() {
        return descriptor;
    }

    public InputStream getInputStream() throws IOException {
        return new Input(open());
    }

    public OutputStream getOutputStream() throws IOException {
        return new Output(open());
    }

    public void shutdownInput() throws IOException {
        call("shutdown", open(), SHUT_RD);
    }

    public void shutdownOutput() throws IOException {
        call("shutdown", open(), SHUT_WR);
    }

    public void setReceiveBufferSize(int size) throws IOException {
        setOption(SO_RCVBUF, Kernel.record(4).putInt(0, size));
    }

    public int getReceiveBufferSize() throws IOException {
        return getOption(SO_RCVBUF, 4).getInt();
    }

    public void setSendBufferSize(int size) throws IOException {
        setOption(SO_SNDBUF, Kernel.record(4).putInt(0, size));
    }

    public int getSendBufferSize() throws IOException {
        return getOption(SO_SNDBUF, 4).getInt();
    }

    public void setSoTimeout(int milliseconds) throws IOException {
        ByteBuffer time = Kernel.record(16).putLong(0, milliseconds / 1000).putLong(8, milliseconds % 1000 * 1000L);
        setOption(SO_RCVTIMEO, time);
        setOption(SO_SNDTIMEO, time);
        timeoutMillis = milliseconds;
    }

    public int getSoTimeout() throws IOException {
        return timeoutMillis;
    }

    public Credentials getPeerCredentials() throws IOException {
        ByteBuffer peer = getOption(SO_PEERCRED, 12);
        return new Credentials(peer.getInt(), peer.getInt(), peer.getInt());
    }

    /** It wakes any thread that is waiting on the socket. */
    @Override
    public synchronized void close() throws IOException {
        if (descriptor == null) descriptor = new FileDescriptor();
        if (!descriptor.valid()) return;
        Kernel.attempt("shutdown", descriptor, SHUT_RDWR);
        try {
            Os.close(descriptor);
        } catch (ErrnoException cause) {
            throw cause.rethrowAsIOException();
        }
    }

    static long call(String name, Object... arguments) throws IOException {
        try {
            return Kernel.call(name, arguments);
        } catch (ErrnoException cause) {
            if (cause.errno == EAGAIN) throw new SocketTimeoutException(name + " timed out");
            throw cause.rethrowAsIOException();
        }
    }

    synchronized FileDescriptor open() throws IOException {
        if (descriptor == null) descriptor = Kernel.descriptor(call("socket", AF_UNIX, type | SOCK_CLOEXEC, 0));
        if (!descriptor.valid()) throw new IOException("socket closed");
        return descriptor;
    }

    private void setOption(int option, ByteBuffer value) throws IOException {
        call("setsockopt", open(), SOL_SOCKET, option, value, value.remaining());
    }

    private ByteBuffer getOption(int option, int size) throws IOException {
        ByteBuffer value = Kernel.record(size);
        call("getsockopt", open(), SOL_SOCKET, option, value, Kernel.record(4).putInt(0, size));
        return value;
    }

    private final class Input extends InputStream {
        private final FileDescriptor socket;

        Input(FileDescriptor socket) {
            this.socket = socket;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            ByteBuffer room = ByteBuffer.wrap(bytes, offset, Math.min(length, MOST_BYTES_PER_CALL));
            if (length == 0) return 0;
            int count = (int) call("read", socket, room, room.remaining());
            return count == 0 ? -1 : count;
        }

        @Override
        public int available() throws IOException {
            ByteBuffer count = Kernel.record(4);
            call("ioctl", socket, FIONREAD, count);
            return count.getInt();
        }

        @Override
        public void close() throws IOException {
            LocalSocket.this.close();
        }
    }

    private final class Output extends OutputStream {
        private final FileDescriptor socket;

        Output(FileDescriptor socket) {
            this.socket = socket;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value});
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            for (ByteBuffer rest = ByteBuffer.wrap(bytes, offset, length); rest.hasRemaining(); ) {
                byte[] piece = new byte[Math.min(rest.remaining(), MOST_BYTES_PER_CALL)];
                rest.get(rest.position(), piece);
                rest.position(rest.position() + (int) call("write", socket, ByteBuffer.wrap(piece), piece.length));
            }
        }

        @Override
        public void close() throws IOException {
            LocalSocket.this.close();
        }
    }
}
