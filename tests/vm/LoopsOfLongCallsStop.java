import static support.Show.line;

/** A collection need not wait for the end of a short loop whose every turn copies a large array. */
public class LoopsOfLongCallsStop {
    static final byte[] SOURCE = new byte[4 << 20], TARGET = new byte[SOURCE.length];
    static volatile boolean stops;
    static volatile int turn;

    static void copy(int length) {
        for (int i = 0; i < 50_000; i++) {
            System.arraycopy(SOURCE, 0, TARGET, 0, length);
            turn = i;
            if (stops) return;
        }
    }

    public static void main(String[] args) throws Throwable {
        for (int i = 0; i < 20; i++) copy(8);
        turn = 0;
        Thread copier = new Thread(() -> copy(SOURCE.length));
        copier.start();
        while (turn == 0) Thread.sleep(1);
        System.gc();
        stops = true;
        copier.join();
        line(turn < 49_999);
    }
}
