package android.os;

import android.system.ErrnoException;
import android.system.Kernel;
import android.system.Os;
import android.system.OsConstants;

public class Process {
    public static final int ROOT_UID = 0, SYSTEM_UID = 1000, SHELL_UID = 2000, INVALID_UID = -1;
    public static final int FIRST_APPLICATION_UID = 10000, LAST_APPLICATION_UID = 19999;
    public static final int SIGNAL_QUIT = 3, SIGNAL_KILL = 9, SIGNAL_USR1 = 10;
    public static final int THREAD_PRIORITY_DEFAULT = 0, THREAD_PRIORITY_LOWEST = 19, THREAD_PRIORITY_BACKGROUND = 10,
            THREAD_PRIORITY_FOREGROUND = -2, THREAD_PRIORITY_DISPLAY = -4, THREAD_PRIORITY_URGENT_DISPLAY = -8,
            THREAD_PRIORITY_VIDEO = -10, THREAD_PRIORITY_AUDIO = -16, THREAD_PRIORITY_URGENT_AUDIO = -19,
            THREAD_PRIORITY_MORE_FAVORABLE = -1, THREAD_PRIORITY_LESS_FAVORABLE = 1;

    private static final int PRIO_PROCESS = 0, CLOCK_PROCESS_CPUTIME_ID = 2;

    public static int myPid() {
        return Os.getpid();
    }

    public static int myPpid() {
        return Os.getppid();
    }

    public static int myTid() {
        return Os.gettid();
    }

    public static int myUid() {
        return Os.getuid();
    }

    public static boolean is64Bit() {
        return true;
    }

    public static boolean isIsolated() {
        return false;
    }

    public static long getElapsedCpuTime() {
        return Kernel.clockNanos(CLOCK_PROCESS_CPUTIME_ID) / 1_000_000;
    }

    public static void killProcess(int pid) {
        sendSignal(pid, SIGNAL_KILL);
    }

    /** As on Android, a failure is not reported. */
    public static void sendSignal(int pid, int signal) {
        if (pid > 0) Kernel.attempt("kill", pid, signal);
    }

    public static void setThreadPriority(int priority) {
        setThreadPriority(0, priority);
    }

    /** Android's apps may raise a priority and Linux's may not, so a refusal leaves it as it was. */
    public static void setThreadPriority(int tid, int priority) {
        if (Kernel.attempt("setpriority", PRIO_PROCESS, tid, priority) == -OsConstants.ESRCH) {
            throw new IllegalArgumentException("there is no thread " + tid);
        }
    }

    public static int getThreadPriority(int tid) {
        try {
            return 20 - (int) Kernel.call("getpriority", PRIO_PROCESS, tid);
        } catch (ErrnoException cause) {
            throw new IllegalArgumentException("there is no thread " + tid, cause);
        }
    }
}
