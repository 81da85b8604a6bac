import static support.Show.line;

/** Volatile accesses are sequentially consistent and untorn: of two racing readers, one sees a write. */
public class VolatileOrdering {
    static final int ROUNDS = 20_000;

    static class Cell {
        volatile int left;
        volatile long right;
        int seenByLeft;
        long seenByRight;
    }

    static volatile int leftRound;
    static volatile int rightRound;

    public static void main(String[] args) throws Throwable {
        Cell[] cells = new Cell[ROUNDS];
        for (int i = 0; i < ROUNDS; i++) cells[i] = new Cell();
        Thread other = new Thread(() -> {
            for (int i = 0; i < ROUNDS; i++) {
                // The threads try to keep in step, so that they do race.
                for (int spins = 0; spins < 100 && leftRound < i; spins++) rightRound = i;
                cells[i].right = -1;
                cells[i].seenByRight = cells[i].left;
            }
        });
        other.start();
        int forbidden = 0;
        for (int i = 0; i < ROUNDS; i++) {
            for (int spins = 0; spins < 100 && rightRound < i; spins++) leftRound = i;
            cells[i].left = 1;
            long seen = cells[i].right;
            cells[i].seenByLeft = (int) seen;
            if (seen != 0 && seen != -1) forbidden++;
        }
        other.join();
        for (Cell cell : cells) forbidden += cell.seenByLeft == 0 && cell.seenByRight == 0 ? 1 : 0;
        line(forbidden);
    }
}
