import static support.Show.line;

/** One long loop meets something new in each phase, so its frame goes to and fro between the interpreter and compiled code. */
public class LoopLeavesAndReentersCode {
    static class Shape { int sides() { return 3; } }
    static class Square extends Shape { int sides() { return 4; } }

    static Shape shape = new Shape();
    static final int[] table = {1, 2, 3};

    static long inner(int phase, int i) {
        if (phase == 3) return i * 7L;
        if (phase == 5 && i == 9) throw new IllegalStateException();
        if (phase == 7 && i == 9) shape = new Square();
        if (phase == 9 && i == 9) return table[i];
        if (phase == 11 && i == 9) throw new UnsupportedOperationException("depth " + new Throwable().getStackTrace().length);
        return shape.sides();
    }

    static double middle(int phase, int i) {
        return inner(phase, i) / 2.0 + shape.sides();
    }

    static double run(int phases) {
        double total = 0;
        int[] counts = new int[2];
        for (int phase = 0; phase < phases; phase++) {
            for (int i = 0; i < 60_000; i++) {
                try {
                    total += middle(phase, i);
                } catch (IllegalStateException | ArrayIndexOutOfBoundsException e) {
                    line(phase, total, counts[0], e.getStackTrace().length);
                }
                if (phase == 2) counts[0]++;
                if (phase == 6) counts[1] += i;
            }
        }
        return total + counts[0] + counts[1];
    }

    public static void main(String[] args) {
        line(run(11));
        try {
            run(12);
        } catch (UnsupportedOperationException e) {
            line(e.getMessage());
        }
    }
}
