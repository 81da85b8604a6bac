import static support.Show.line;

/** The default stack holds what it does on HotSpot, and a thread can ask for more. */
public class DeepRecursionFits {
    static long sum(int n) {
        return n == 0 ? 0 : n + sum(n - 1);
    }

    public static void main(String[] args) throws Throwable {
        line(sum(8_000));
        Thread thread = new Thread(null, () -> line(sum(500_000)), "deep", 128 << 20);
        thread.start();
        thread.join();
    }
}
