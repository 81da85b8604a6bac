/** A loop that only counts ends with the same values when the compiler works them out instead. */
public class EmptyLoopsLeaveTheirCounters {
    static long upByOne(int start, int limit) {
        long total = 5;
        int i = start;
        for (; i < limit; i++) total += limit;
        return total * 31 + i;
    }

    static long downBySeven(int start, short limit) {
        int count = 0, i = start;
        for (; i >= limit; i -= 7) count += 3;
        return count * 31L + i;
    }

    static long testedLast(int start, byte limit) {
        int count = 0, i = start;
        do count--;
        while ((i += 5) <= limit);
        return count * 31L + i;
    }

    static long testedWithOffset(int start, int limit) {
        int i = start;
        while (i + 2 > limit) i--;
        return i;
    }

    static long wrapping(int start, int limit) {
        int count = 0, i = start;
        for (; i < limit; i += 0x30000001) count++;
        return count * 31L + i;
    }

    static long nested(int outer, int inner) {
        int count = 0;
        for (int i = 0; i < outer; i++) {
            for (int j = 0; j < 9; j++) {
                for (int k = 0; k < inner; k++) count += 2;
            }
        }
        return count;
    }

    public static void main(String[] arguments) {
        long[] sums = new long[6];
        for (int round = 0; round < 4000; round++) {
            int start = round % 61 - 30, limit = round % 47 - 20;
            int shift = round % 3 == 0 ? 0 : round % 3 == 1 ? Integer.MAX_VALUE - 30 : Integer.MIN_VALUE + 30;
            sums[0] += upByOne(start + shift, limit + shift);
            sums[1] += downBySeven(start, (short) limit);
            sums[2] += testedLast(start, (byte) limit);
            sums[3] += testedWithOffset(start + shift, limit + shift);
            sums[4] += wrapping(start, 0x6c000000 + limit);
            sums[5] += nested(start / 4, limit / 4);
        }
        System.out.println(java.util.Arrays.toString(sums));
        System.out.println(upByOne(-7, 1_000_000));
    }
}
