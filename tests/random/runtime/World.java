/**
 * What every random program inherits: data to work on, inputs, and the checksum. All of it is set afresh from the
 * seed, so a program prints the same alone as in a batch.
 *
 * A program runs once in each of four phases. The first two are calm, so that a compiler speculates. In the last two,
 * now and then, the hazards make an index, a divisor, a reference or a cast go wrong.
 */
public abstract class World {
    private static final int PHASES = 4, TRACED_EXCEPTIONS = 6;
    private static final long[] WHOLE_EDGES = {0, 1, -1, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE,
        Long.MAX_VALUE, 1L << 32};
    private static final double[] REAL_EDGES = {0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY, Double.MIN_VALUE, 0x1p31, -0x1p63};

    static int phase, tick;
    /** The hazards. While all is calm they are 0, not 0, not null, and a Cell. */
    static int slip, divisor;
    static Cell maybe;
    static Object thing;

    /** From 36 to 67. Each array A has this length, and each B three more. */
    static int size;
    static boolean[] booleansA, booleansB;
    static byte[] bytesA, bytesB;
    static short[] shortsA, shortsB;
    static char[] charsA, charsB;
    static int[] intsA, intsB;
    static long[] longsA, longsB;
    static float[] floatsA, floatsB;
    static double[] doublesA, doublesB;
    static Cell[] cells;
    static int[][] grid;
    static Cell shared, escaped;

    private static final StringBuilder LINE = new StringBuilder();
    private static long seed, state, checksum;
    private static int exceptions;
    private static boolean wasCalm;

    /** Does one phase. */
    public abstract void run();

    final void runPhases(long programSeed) {
        state = seed = programSeed;
        checksum = tick = 0;
        allocate();
        for (phase = 0; phase < PHASES; phase++) {
            if (phase % 2 == 0) refill();
            run();
            mixData();
            report(phase == PHASES - 1 ? "end" : "data");
        }
    }

    private static void allocate() {
        size = 36 + (int) (nextBits() >>> 59);
        booleansA = new boolean[size];
        booleansB = new boolean[size + 3];
        bytesA = new byte[size];
        bytesB = new byte[size + 3];
        shortsA = new short[size];
        shortsB = new short[size + 3];
        charsA = new char[size];
        charsB = new char[size + 3];
        intsA = new int[size];
        intsB = new int[size + 3];
        longsA = new long[size];
        longsB = new long[size + 3];
        floatsA = new float[size];
        floatsB = new float[size + 3];
        doublesA = new double[size];
        doublesB = new double[size + 3];
        cells = new Cell[] {new Cell(0), new Cell(1), new Cell(2), null};
        escaped = shared = cells[3] = cells[0].next = cells[1];
        grid = new int[][] {intsA, new int[size], intsB, intsA};
        wasCalm = false;
    }

    private static void refill() {
        for (int i = 0; i < size; i++) {
            int j = size - i;
            longsA[i] = nextLong();
            longsB[j] = longsA[i] * 77;
            intsA[i] = (int) longsA[i];
            intsB[j] = (int) (longsB[j] >> 9);
            shortsA[i] = (short) (charsB[j] = (char) intsA[i]);
            charsA[i] = (char) (shortsB[j] = (short) intsB[j]);
            booleansA[i] = (bytesA[i] = (byte) intsA[i]) < 0;
            booleansB[j] = (bytesB[j] = (byte) intsB[j]) < 0;
            floatsA[i] = (float) (doublesB[j] = nextDouble());
            floatsB[j] = (float) (doublesA[i] = shortsB[j] / 7.0);
        }
    }

    private static void mixData() {
        for (int i = 0; i < size + 3; i++) {
            mix(bits(booleansB[i]) + bytesB[i] * 3 + shortsB[i] * 5 + charsB[i] * 7 + intsB[i] * 11L + longsB[i] * 13
                + bits(floatsB[i]) * 17 + bits(doublesB[i]) * 19);
            if (i >= size) continue;
            mix(bits(booleansA[i]) + bytesA[i] * 3 + shortsA[i] * 5 + charsA[i] * 7 + intsA[i] * 11L + longsA[i] * 13
                + bits(floatsA[i]) * 17 + bits(doublesA[i]) * 19 + grid[1][i] * 23L);
        }
        for (Cell cell : cells) mix(cell.digest());
        mix(shared.digest() * 31 + escaped.digest());
    }

    /** This phase's share of a method's calls. The first has most of them. */
    static int calls(int total) {
        return phase == 0 ? total * 5 / 8 : total / 8;
    }

    /** Comes before each call, and sets the hazards. */
    static void advance() {
        tick++;
        if (phase < 2 && wasCalm) return;
        wasCalm = phase < 2;
        int trouble = wasCalm ? 31 : (int) (nextBits() >>> 59);
        slip = trouble == 0 ? -1 : trouble == 1 ? 1 : trouble == 2 ? 4 : trouble == 3 ? Integer.MAX_VALUE : 0;
        divisor = trouble == 4 ? 0 : trouble < 8 ? -1 : trouble;
        maybe = trouble == 8 ? null : shared;
        thing = trouble == 9 ? "text" : trouble == 10 ? intsA : trouble == 11 ? null : escaped;
    }

    private static long nextBits() {
        return state = state * 6364136223846793005L + 1442695040888963407L;
    }

    static long nextLong() {
        long bits = nextBits();
        return bits >>> 61 == 0 ? WHOLE_EDGES[(int) (bits >> 40) & 7] : bits * 31 >> (bits >> 40);
    }

    /** Odd values are rare in the first phase, so that branches on them look dead. */
    static double nextDouble() {
        long bits = nextBits();
        return phase > 0 && bits >>> 61 == 0 ? REAL_EDGES[(int) (bits >> 40) & 7] : (short) (bits >> 32) / 12.0;
    }

    static boolean nextBoolean() { return nextBits() < 0; }
    static byte nextByte() { return (byte) nextLong(); }
    static short nextShort() { return (short) nextLong(); }
    static char nextChar() { return (char) nextLong(); }
    static int nextInt() { return (int) nextLong(); }
    static float nextFloat() { return (float) nextDouble(); }

    /** Java leaves a NaN's sign and payload open, so these give all NaNs the same bits. */
    static long bits(float value) { return Float.floatToIntBits(value); }
    static long bits(double value) { return Double.doubleToLongBits(value); }
    static long bits(long value) { return value; }
    static long bits(boolean value) { return value ? 1 : 0; }

    static void mix(long value) {
        checksum = (checksum ^ checksum >>> 29) * 0x9e3779b97f4a7c15L + value;
    }

    /** Adds the class to the checksum and, for the first few since a report, the program's lines in the stack trace. */
    static void caught(Throwable thrown) {
        mix(thrown.getClass().getName().hashCode());
        if (exceptions++ >= TRACED_EXCEPTIONS) return;
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (frame.getClassName().startsWith("Program")) mix(frame.getLineNumber());
        }
    }

    static void report(String part) {
        LINE.setLength(0);
        LINE.append(seed).append(" phase ").append(phase).append(' ').append(part).append(": ").append(checksum);
        System.out.println(LINE.append(", exceptions: ").append(exceptions));
        checksum = exceptions = 0;
    }
}
