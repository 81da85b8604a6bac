package android.system;

public final class StructTimespec {
    public final long tv_sec, tv_nsec;

    public StructTimespec(long seconds, long nanoseconds) {
        tv_sec = seconds;
        tv_nsec = nanoseconds;
    }
}
