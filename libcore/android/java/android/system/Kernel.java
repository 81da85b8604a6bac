package android.system;

import java.io.FileDescriptor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jdk.internal.access.SharedSecrets;
import jdk.internal.misc.Unsafe;

/**
 * System calls, for Android's classes. It is no part of Android. An argument is a number, a FileDescriptor, a String,
 * null, or a ByteBuffer from {@link #record} or {@code wrap}, whose remaining bytes the call may read and write.
 */
public final class Kernel {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final Charset PATHS = Charset.forName(System.getProperty("sun.jnu.encoding"));
    private static final Map<String, Integer> NUMBERS = new ConcurrentHashMap<>();

    private Kernel() {}

    /** Zeroed room for a C structure. */
    public static ByteBuffer record(int size) {
        return ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
    }

    public static long call(String name, Object... arguments) throws ErrnoException {
        return callAs(name, name, arguments);
    }

    /** {@code function} is what a failure is blamed on. */
    public static long callAs(String function, String name, Object... arguments) throws ErrnoException {
        long result = attempt(name, arguments);
        if (result < 0) throw new ErrnoException(function, (int) -result);
        return result;
    }

    /** Gives minus the error's number if it fails. */
    public static long attempt(String name, Object... arguments) {
        int number = NUMBERS.computeIfAbsent(name, Kernel::callNumber);
        long[] words = new long[5];
        ByteBuffer[] buffers = new ByteBuffer[words.length];
        try {
            for (int i = 0; i < arguments.length; i++) {
                Object argument = arguments[i];
                if (argument instanceof String text) {
                    if (text.indexOf(0) >= 0) return -OsConstants.EINVAL;
                    argument = ByteBuffer.wrap((text + '\0').getBytes(PATHS));
                }
                if (argument instanceof ByteBuffer buffer) {
                    words[i] = UNSAFE.allocateMemory(buffer.remaining() + 1L);
                    buffers[i] = buffer;
                    UNSAFE.copyMemory(buffer.array(), startOf(buffer), null, words[i], buffer.remaining());
                } else if (argument instanceof FileDescriptor descriptor) {
                    words[i] = numberOf(descriptor);
                } else if (argument != null) {
                    words[i] = ((Number) argument).longValue();
                }
            }
            long result;
            do {
                result = enter(number, words[0], words[1], words[2], words[3], words[4]);
            } while (result == -OsConstants.EINTR && !name.equals("close"));
            for (int i = 0; i < buffers.length; i++) {
                ByteBuffer buffer = buffers[i];
                if (buffer == null) continue;
                UNSAFE.copyMemory(null, words[i], buffer.array(), startOf(buffer), buffer.remaining());
            }
            return result;
        } finally {
            for (int i = 0; i < buffers.length; i++) {
                if (buffers[i] != null) UNSAFE.freeMemory(words[i]);
            }
        }
    }

    public static long clockNanos(int clock) {
        ByteBuffer time = record(16);
        attempt("clock_gettime", clock, time);
        return time.getLong(0) * 1_000_000_000 + time.getLong(8);
    }

    /** The text that starts there, up to a terminator or the end. */
    static String text(ByteBuffer record, int start) {
        int end = start;
        while (end < record.limit() && record.get(end) != 0) end++;
        return new String(record.array(), start, end - start, PATHS);
    }

    static int numberOf(FileDescriptor descriptor) {
        return SharedSecrets.getJavaIOFileDescriptorAccess().get(descriptor);
    }

    static FileDescriptor assign(FileDescriptor descriptor, long number) {
        SharedSecrets.getJavaIOFileDescriptorAccess().set(descriptor, (int) number);
        return descriptor;
    }

    public static FileDescriptor descriptor(long number) {
        return assign(new FileDescriptor(), number);
    }

    private static long startOf(ByteBuffer buffer) {
        return (long) Unsafe.ARRAY_BYTE_BASE_OFFSET + buffer.arrayOffset() + buffer.position();
    }

    private static native int callNumber(String name);

    private static native long enter(int number, long a, long b, long c, long d, long e);

    static native String errorName(int number);

    static native String errorText(int number);

    static native long configuration(int name);
}
