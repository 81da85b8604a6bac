package android.system;

import java.nio.ByteBuffer;

public final class StructStat {
    static final int STATX_BYTES = 256;

    public final long st_dev, st_ino, st_nlink, st_rdev, st_size, st_atime, st_mtime, st_ctime, st_blksize, st_blocks;
    public final int st_mode, st_uid, st_gid;
    public final StructTimespec st_atim, st_mtim, st_ctim;

    /** From a struct statx, which is the same on every CPU. */
    StructStat(ByteBuffer statx) {
        st_blksize = statx.getInt(4);
        st_nlink = statx.getInt(16);
        st_uid = statx.getInt(20);
        st_gid = statx.getInt(24);
        st_mode = statx.getChar(28);
        st_ino = statx.getLong(32);
        st_size = statx.getLong(40);
        st_blocks = statx.getLong(48);
        st_atim = time(statx, 64);
        st_ctim = time(statx, 96);
        st_mtim = time(statx, 112);
        st_rdev = device(statx, 128);
        st_dev = device(statx, 136);
        st_atime = st_atim.tv_sec;
        st_ctime = st_ctim.tv_sec;
        st_mtime = st_mtim.tv_sec;
    }

    private static StructTimespec time(ByteBuffer statx, int offset) {
        return new StructTimespec(statx.getLong(offset), statx.getInt(offset + 8));
    }

    private static long device(ByteBuffer statx, int offset) {
        long major = statx.getInt(offset), minor = statx.getInt(offset + 4);
        return (major & ~0xfffL) << 32 | (major & 0xfff) << 8 | (minor & ~0xffL) << 12 | minor & 0xff;
    }
}
