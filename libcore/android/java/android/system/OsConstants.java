package android.system;

/** Linux's values on x86-64, and bionic's for sysconf. */
public final class OsConstants {
    public static final int E2BIG = 7, EACCES = 13, EADDRINUSE = 98, EADDRNOTAVAIL = 99, EAFNOSUPPORT = 97, EAGAIN = 11,
            EALREADY = 114, EBADF = 9, EBADMSG = 74, EBUSY = 16, ECANCELED = 125, ECHILD = 10, ECONNABORTED = 103,
            ECONNREFUSED = 111, ECONNRESET = 104, EDEADLK = 35, EDESTADDRREQ = 89, EDOM = 33, EDQUOT = 122, EEXIST = 17,
            EFAULT = 14, EFBIG = 27, EHOSTUNREACH = 113, EIDRM = 43, EILSEQ = 84, EINPROGRESS = 115, EINTR = 4,
            EINVAL = 22, EIO = 5, EISCONN = 106, EISDIR = 21, ELOOP = 40, EMFILE = 24, EMLINK = 31, EMSGSIZE = 90,
            EMULTIHOP = 72, ENAMETOOLONG = 36, ENETDOWN = 100, ENETRESET = 102, ENETUNREACH = 101, ENFILE = 23,
            ENOBUFS = 105, ENODATA = 61, ENODEV = 19, ENOENT = 2, ENOEXEC = 8, ENOLCK = 37, ENOLINK = 67, ENOMEM = 12,
            ENOMSG = 42, ENONET = 64, ENOPROTOOPT = 92, ENOSPC = 28, ENOSR = 63, ENOSTR = 60, ENOSYS = 38,
            ENOTCONN = 107, ENOTDIR = 20, ENOTEMPTY = 39, ENOTSOCK = 88, ENOTSUP = 95, ENOTTY = 25, ENXIO = 6,
            EOPNOTSUPP = 95, EOVERFLOW = 75, EPERM = 1, EPIPE = 32, EPROTO = 71, EPROTONOSUPPORT = 93, EPROTOTYPE = 91,
            ERANGE = 34, EROFS = 30, ESPIPE = 29, ESRCH = 3, ESTALE = 116, ETIME = 62, ETIMEDOUT = 110, ETXTBSY = 26,
            EXDEV = 18;
    public static final int O_RDONLY = 0, O_WRONLY = 01, O_RDWR = 02, O_ACCMODE = 03, O_CREAT = 0100, O_EXCL = 0200,
            O_NOCTTY = 0400, O_TRUNC = 01000, O_APPEND = 02000, O_NONBLOCK = 04000, O_DSYNC = 010000, O_DIRECT = 040000,
            O_NOFOLLOW = 0400000, O_CLOEXEC = 02000000, O_SYNC = 04010000;
    public static final int S_IFMT = 0170000, S_IFSOCK = 0140000, S_IFLNK = 0120000, S_IFREG = 0100000,
            S_IFBLK = 060000, S_IFDIR = 040000, S_IFCHR = 020000, S_IFIFO = 010000, S_ISUID = 04000, S_ISGID = 02000,
            S_ISVTX = 01000, S_IRWXU = 0700, S_IRUSR = 0400, S_IWUSR = 0200, S_IXUSR = 0100, S_IRWXG = 070,
            S_IRGRP = 040, S_IWGRP = 020, S_IXGRP = 010, S_IRWXO = 07, S_IROTH = 04, S_IWOTH = 02, S_IXOTH = 01;
    public static final int F_OK = 0, X_OK = 1, W_OK = 2, R_OK = 4, SEEK_SET = 0, SEEK_CUR = 1, SEEK_END = 2;
    public static final int STDIN_FILENO = 0, STDOUT_FILENO = 1, STDERR_FILENO = 2, EXIT_SUCCESS = 0, EXIT_FAILURE = 1;
    public static final int F_DUPFD = 0, F_GETFD = 1, F_SETFD = 2, F_GETFL = 3, F_SETFL = 4, F_DUPFD_CLOEXEC = 1030,
            FD_CLOEXEC = 1;
    public static final int POLLIN = 1, POLLPRI = 2, POLLOUT = 4, POLLERR = 8, POLLHUP = 16, POLLNVAL = 32;
    public static final int SIGHUP = 1, SIGINT = 2, SIGQUIT = 3, SIGILL = 4, SIGTRAP = 5, SIGABRT = 6, SIGBUS = 7,
            SIGFPE = 8, SIGKILL = 9, SIGUSR1 = 10, SIGSEGV = 11, SIGUSR2 = 12, SIGPIPE = 13, SIGALRM = 14, SIGTERM = 15,
            SIGSTKFLT = 16, SIGCHLD = 17, SIGCONT = 18, SIGSTOP = 19, SIGTSTP = 20, SIGTTIN = 21, SIGTTOU = 22,
            SIGURG = 23, SIGXCPU = 24, SIGXFSZ = 25, SIGVTALRM = 26, SIGPROF = 27, SIGWINCH = 28, SIGIO = 29,
            SIGPWR = 30, SIGSYS = 31;
    public static final int AF_UNSPEC = 0, AF_UNIX = 1, AF_INET = 2, AF_INET6 = 10, SOCK_STREAM = 1, SOCK_DGRAM = 2,
            SOCK_SEQPACKET = 5, SOCK_NONBLOCK = 2048, SOCK_CLOEXEC = 524288, SHUT_RD = 0, SHUT_WR = 1, SHUT_RDWR = 2,
            SOL_SOCKET = 1, SO_REUSEADDR = 2, SO_TYPE = 3, SO_ERROR = 4, SO_SNDBUF = 7, SO_RCVBUF = 8, SO_KEEPALIVE = 9,
            SO_PEERCRED = 17, SO_RCVTIMEO = 20, SO_SNDTIMEO = 21;
    public static final int _SC_CLK_TCK = 6, _SC_OPEN_MAX = 11, _SC_PAGESIZE = 39, _SC_PAGE_SIZE = 40,
            _SC_NPROCESSORS_CONF = 96, _SC_NPROCESSORS_ONLN = 97, _SC_PHYS_PAGES = 98, _SC_AVPHYS_PAGES = 99;

    private OsConstants() {}

    /** Null for an unknown number. */
    public static String errnoName(int errno) {
        return Kernel.errorName(errno);
    }

    public static boolean S_ISBLK(int mode) {
        return (mode & S_IFMT) == S_IFBLK;
    }

    public static boolean S_ISCHR(int mode) {
        return (mode & S_IFMT) == S_IFCHR;
    }

    public static boolean S_ISDIR(int mode) {
        return (mode & S_IFMT) == S_IFDIR;
    }

    public static boolean S_ISFIFO(int mode) {
        return (mode & S_IFMT) == S_IFIFO;
    }

    public static boolean S_ISLNK(int mode) {
        return (mode & S_IFMT) == S_IFLNK;
    }

    public static boolean S_ISREG(int mode) {
        return (mode & S_IFMT) == S_IFREG;
    }

    public static boolean S_ISSOCK(int mode) {
        return (mode & S_IFMT) == S_IFSOCK;
    }
}
