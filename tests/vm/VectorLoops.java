import java.util.Arrays;
import java.util.Random;

/** Loops that can do several iterations at once, at every length, offset and overlap around a vector's size. */
public class VectorLoops {
    static void addInts(int[] a, int[] b, int from, int to, int gap) {
        for (int i = from; i < to; i++) a[i + gap] = b[i] * 3 + (a[i] >> 2) - (b[i] >>> 29 << 1);
    }

    static void mixBytes(byte[] a, byte[] b, int count, int key) {
        for (int i = 0; i < count; i++) a[i] ^= -b[i + 1] + key;
    }

    static void scaleShorts(short[] a, byte[] b, char[] c, int count) {
        for (int i = 0; i < count; i++) a[i] = (short) (b[i] * c[i] + 7);
    }

    static void widenAndNarrow(byte[] a, char[] b, short[] c, int from, int count) {
        for (int i = 0, j = from; i < count; i++, j++) {
            a[j] = (byte) (b[i] >> 3);
            c[i] = (short) ((byte) b[i] >> 1);
        }
    }

    static void number(int[] a, long[] b, int count) {
        for (int i = 0, down = 5; i <= count - 1; i++, down -= 3) {
            a[i] = (int) (b[i] >>> 13) + down;
            b[i] = (b[i] << 3 ^ i) + (a[i] & 0xffffffffL);
        }
    }

    static void blend(double[] a, float[] b, int[] c, double factor, int count) {
        for (int i = 0; i < count; i++) {
            a[i] = Math.fma(-a[i], factor, Math.sqrt(Math.abs(b[i]))) / 3 + c[i];
            b[i] = (float) a[i] - c[i];
        }
    }

    static void addRow(double[] a, double[] b, double[] c, int k, int count) {
        for (int j = 0; j < count; j++) a[j] += b[k] * c[j];
    }

    static long reduce(int[] a, byte[] b, int from, int to) {
        long wide = 1;
        int sum = 2, least = 0, most = -5, all = -1, odd = 3;
        for (int i = from; i < to; i++) {
            wide += a[i];
            sum = sum + (b[i] & 0xff) - Math.abs(a[i]);
            least = Math.min(least, a[i]);
            most = Math.max(most, b[i]);
            all &= a[i] | 0x7ff0;
            odd ^= a[i];
        }
        return wide * 31 + sum + least * 3L + most * 5L + all * 7L + odd * 11L;
    }

    static void fill(byte[] a, boolean[] b, int from, int to) {
        for (int i = from; i < to; i++) a[i] = (byte) from;
        for (int i = from; i < to; i++) b[i] = !b[i];
    }

    public static void main(String[] arguments) {
        Random random = new Random(1);
        int size = 200;
        int[] ints = random.ints(size).toArray(), others = random.ints(size).toArray();
        long[] longs = random.longs(size).toArray();
        double[] doubles = random.doubles(size).toArray(), rows = random.doubles(size).toArray();
        float[] floats = new float[size];
        byte[] bytes = new byte[size], more = new byte[size];
        short[] shorts = new short[size];
        char[] chars = new char[size];
        boolean[] flags = new boolean[size];
        long hash = 0;
        for (int round = 1; round <= 6000; round++) {
            int from = random.nextInt(20), count = random.nextInt(140) - 3, gap = random.nextInt(20) - Math.min(from, 9);
            boolean same = random.nextBoolean();
            random.nextBytes(more);
            for (int i = 0; i < size; i += 3) chars[i] = (char) random.nextInt();
            addInts(ints, same ? ints : others, from, from + count, gap);
            mixBytes(bytes, same ? bytes : more, count, round);
            scaleShorts(shorts, more, chars, count);
            hash += Arrays.hashCode(shorts) + Arrays.hashCode(ints) + Arrays.hashCode(bytes);
            widenAndNarrow(bytes, chars, shorts, from, count);
            number(others, longs, count);
            blend(doubles, floats, ints, 0.25, count);
            addRow(rows, same ? rows : doubles, doubles, from, count);
            hash = hash * 31 + reduce(ints, more, from, count) + Arrays.hashCode(rows) + Arrays.hashCode(bytes);
            for (int i = 0; i < size; i++) rows[i] %= 7;
            fill(more, flags, from, count);
            hash += Arrays.hashCode(shorts) + Arrays.hashCode(others) + Arrays.hashCode(longs) + Arrays.hashCode(floats);
            hash += Arrays.hashCode(more) + Arrays.hashCode(flags);
            if (round % 1000 == 0) System.out.println(hash);
        }
    }
}
