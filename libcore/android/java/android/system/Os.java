package android.system;

import static android.system.Kernel.call;
import static android.system.Kernel.callAs;
import static android.system.OsConstants.*;

import java.io.FileDescriptor;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.Objects;

/** System calls on files, descriptors and the process. */
public final class Os {
    private static final int AT_FDCWD = -100, AT_SYMLINK_NOFOLLOW = 0x100, AT_EMPTY_PATH = 0x1000;
    private static final int STATX_BASIC_STATS = 0x7ff, TCGETS = 0x5401, PATH_MAX = 4096;

    private Os() {}

    public static int getpid() {
        return (int) Kernel.attempt("getpid");
    }

    public static int getppid() {
        return (int) Kernel.attempt("getppid");
    }

    public static int gettid() {
        return (int) Kernel.attempt("gettid");
    }

    public static int getuid() {
        return (int) Kernel.attempt("getuid");
    }

    public static int geteuid() {
        return (int) Kernel.attempt("geteuid");
    }

    public static int getgid() {
        return (int) Kernel.attempt("getgid");
    }

    public static int getegid() {
        return (int) Kernel.attempt("getegid");
    }

    public static int umask(int mask) {
        return (int) Kernel.attempt("umask", mask);
    }

    public static void kill(int pid, int signal) throws ErrnoException {
        call("kill", pid, signal);
    }

    public static String getenv(String name) {
        return System.getenv(name);
    }

    public static String[] environ() {
        return System.getenv().entrySet().stream().map(Object::toString).toArray(String[]::new);
    }

    public static String strerror(int errno) {
        return Kernel.errorText(errno);
    }

    public static long sysconf(int name) {
        int glibcName = switch (name) {
            case _SC_CLK_TCK -> 2;
            case _SC_OPEN_MAX -> 4;
            case _SC_PAGESIZE, _SC_PAGE_SIZE -> 30;
            case _SC_NPROCESSORS_CONF -> 83;
            case _SC_NPROCESSORS_ONLN -> 84;
            case _SC_PHYS_PAGES -> 85;
            case _SC_AVPHYS_PAGES -> 86;
            default -> throw new UnsupportedOperationException("roe does not have sysconf(" + name + ")");
        };
        return Kernel.configuration(glibcName);
    }

    public static StructUtsname uname() {
        int length = 65;
        ByteBuffer names = Kernel.record(6 * length);
        Kernel.attempt("uname", names);
        return new StructUtsname(Kernel.text(names, 0), Kernel.text(names, length), Kernel.text(names, 2 * length),
                Kernel.text(names, 3 * length), Kernel.text(names, 4 * length));
    }

    public static boolean access(String path, int mode) throws ErrnoException {
        return callAs("access", "faccessat", AT_FDCWD, path, mode) == 0;
    }

    public static void chmod(String path, int mode) throws ErrnoException {
        callAs("chmod", "fchmodat", AT_FDCWD, path, mode);
    }

    public static void chown(String path, int uid, int gid) throws ErrnoException {
        callAs("chown", "fchownat", AT_FDCWD, path, uid, gid, 0);
    }

    public static void mkdir(String path, int mode) throws ErrnoException {
        callAs("mkdir", "mkdirat", AT_FDCWD, path, mode);
    }

    public static void mkfifo(String path, int mode) throws ErrnoException {
        callAs("mkfifo", "mknodat", AT_FDCWD, path, mode & ~S_IFMT | S_IFIFO, 0);
    }

    public static void link(String existing, String path) throws ErrnoException {
        callAs("link", "linkat", AT_FDCWD, existing, AT_FDCWD, path, 0);
    }

    public static void symlink(String target, String path) throws ErrnoException {
        callAs("symlink", "symlinkat", target, AT_FDCWD, path);
    }

    public static String readlink(String path) throws ErrnoException {
        ByteBuffer target = Kernel.record(PATH_MAX);
        callAs("readlink", "readlinkat", AT_FDCWD, path, target, PATH_MAX);
        return Kernel.text(target, 0);
    }

    public static void rename(String oldPath, String newPath) throws ErrnoException {
        callAs("rename", "renameat", AT_FDCWD, oldPath, AT_FDCWD, newPath);
    }

    public static void unlink(String path) throws ErrnoException {
        callAs("unlink", "unlinkat", AT_FDCWD, path, 0);
    }

    public static void remove(String path) throws ErrnoException {
        int removeFolder = 0x200;
        long result = Kernel.attempt("unlinkat", AT_FDCWD, path, 0);
        if (result == -EISDIR) result = Kernel.attempt("unlinkat", AT_FDCWD, path, removeFolder);
        if (result < 0) throw new ErrnoException("remove", (int) -result);
    }

    public static StructStat stat(String path) throws ErrnoException {
        return status("stat", AT_FDCWD, path, 0);
    }

    public static StructStat lstat(String path) throws ErrnoException {
        return status("lstat", AT_FDCWD, path, AT_SYMLINK_NOFOLLOW);
    }

    public static StructStat fstat(FileDescriptor file) throws ErrnoException {
        return status("fstat", file, "", AT_EMPTY_PATH);
    }

    public static FileDescriptor open(String path, int flags, int mode) throws ErrnoException {
        return Kernel.descriptor(callAs("open", "openat", AT_FDCWD, path, flags, mode));
    }

    public static void close(FileDescriptor file) throws ErrnoException {
        int number;
        synchronized (file) {
            number = Kernel.numberOf(file);
            Kernel.assign(file, -1);
        }
        call("close", number);
    }

    public static FileDescriptor dup(FileDescriptor file) throws ErrnoException {
        return Kernel.descriptor(call("dup", file));
    }

    public static FileDescriptor dup2(FileDescriptor file, int number) throws ErrnoException {
        return Kernel.descriptor(Kernel.numberOf(file) == number ? number : callAs("dup2", "dup3", file, number, 0));
    }

    public static FileDescriptor[] pipe() throws ErrnoException {
        ByteBuffer ends = Kernel.record(8);
        callAs("pipe", "pipe2", ends, 0);
        return new FileDescriptor[] {Kernel.descriptor(ends.getInt(0)), Kernel.descriptor(ends.getInt(4))};
    }

    public static FileDescriptor socket(int domain, int type, int protocol) throws ErrnoException {
        return Kernel.descriptor(call("socket", domain, type, protocol));
    }

    public static void socketpair(int domain, int type, int protocol, FileDescriptor one, FileDescriptor other)
            throws ErrnoException {
        ByteBuffer ends = Kernel.record(8);
        call("socketpair", domain, type, protocol, ends);
        Kernel.assign(one, ends.getInt(0));
        Kernel.assign(other, ends.getInt(4));
    }

    public static void listen(FileDescriptor socket, int backlog) throws ErrnoException {
        call("listen", socket, backlog);
    }

    public static void shutdown(FileDescriptor socket, int how) throws ErrnoException {
        call("shutdown", socket, how);
    }

    public static void setsockoptInt(FileDescriptor socket, int level, int option, int value) throws ErrnoException {
        call("setsockopt", socket, level, option, Kernel.record(4).putInt(0, value), 4);
    }

    public static int fcntlInt(FileDescriptor file, int command, int argument) throws ErrnoException {
        return (int) call("fcntl", file, command, argument);
    }

    public static boolean isatty(FileDescriptor file) {
        return Kernel.attempt("ioctl", file, TCGETS, Kernel.record(64)) == 0;
    }

    public static void fchmod(FileDescriptor file, int mode) throws ErrnoException {
        call("fchmod", file, mode);
    }

    public static void fsync(FileDescriptor file) throws ErrnoException {
        call("fsync", file);
    }

    public static void fdatasync(FileDescriptor file) throws ErrnoException {
        call("fdatasync", file);
    }

    public static void ftruncate(FileDescriptor file, long length) throws ErrnoException {
        call("ftruncate", file, length);
    }

    public static long lseek(FileDescriptor file, long offset, int whence) throws ErrnoException {
        return call("lseek", file, offset, whence);
    }

    public static int poll(StructPollfd[] files, int timeoutMillis) throws ErrnoException {
        ByteBuffer table = Kernel.record(8 * files.length);
        for (int i = 0; i < files.length; i++) {
            table.putInt(8 * i, files[i].fd == null ? -1 : Kernel.numberOf(files[i].fd));
            table.putShort(8 * i + 4, files[i].events);
        }
        ByteBuffer timeout = Kernel.record(16);
        timeout.putLong(0, timeoutMillis / 1000).putLong(8, timeoutMillis % 1000 * 1_000_000L);
        int count = (int) callAs("poll", "ppoll", table, files.length, timeoutMillis < 0 ? null : timeout);
        for (int i = 0; i < files.length; i++) files[i].revents = table.getShort(8 * i + 6);
        return count;
    }

    public static int read(FileDescriptor file, byte[] bytes, int offset, int count)
            throws ErrnoException, InterruptedIOException {
        return read(file, ByteBuffer.wrap(bytes, offset, count));
    }

    public static int read(FileDescriptor file, ByteBuffer buffer) throws ErrnoException, InterruptedIOException {
        return receive("read", "read", file, buffer, 0);
    }

    public static int write(FileDescriptor file, byte[] bytes, int offset, int count)
            throws ErrnoException, InterruptedIOException {
        return write(file, ByteBuffer.wrap(bytes, offset, count));
    }

    public static int write(FileDescriptor file, ByteBuffer buffer) throws ErrnoException, InterruptedIOException {
        return send("write", "write", file, buffer, 0);
    }

    public static int pread(FileDescriptor file, byte[] bytes, int offset, int count, long position)
            throws ErrnoException, InterruptedIOException {
        return pread(file, ByteBuffer.wrap(bytes, offset, count), position);
    }

    public static int pread(FileDescriptor file, ByteBuffer buffer, long position)
            throws ErrnoException, InterruptedIOException {
        return receive("pread", "pread64", file, buffer, position);
    }

    public static int pwrite(FileDescriptor file, byte[] bytes, int offset, int count, long position)
            throws ErrnoException, InterruptedIOException {
        return pwrite(file, ByteBuffer.wrap(bytes, offset, count), position);
    }

    public static int pwrite(FileDescriptor file, ByteBuffer buffer, long position)
            throws ErrnoException, InterruptedIOException {
        return send("pwrite", "pwrite64", file, buffer, position);
    }

    private static int receive(String function, String name, FileDescriptor file, ByteBuffer buffer, long position)
            throws ErrnoException {
        ByteBuffer room = Kernel.record(buffer.remaining());
        int count = (int) callAs(function, name, file, room, room.remaining(), position);
        buffer.put(room.limit(count));
        return count;
    }

    private static int send(String function, String name, FileDescriptor file, ByteBuffer buffer, long position)
            throws ErrnoException {
        ByteBuffer copy = Kernel.record(buffer.remaining()).put(buffer.duplicate()).flip();
        int count = (int) callAs(function, name, file, copy, copy.remaining(), position);
        buffer.position(buffer.position() + count);
        return count;
    }

    private static StructStat status(String function, Object folder, String path, int flags) throws ErrnoException {
        ByteBuffer statx = Kernel.record(StructStat.STATX_BYTES);
        callAs(function, "statx", folder, Objects.requireNonNull(path), flags, STATX_BASIC_STATS, statx);
        return new StructStat(statx);
    }
}
