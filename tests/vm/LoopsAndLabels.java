import static support.Show.line;

/** Nested loops, labelled jumps and short-circuit conditions. */
public class LoopsAndLabels {
    public static void main(String[] args) {
        long total = 0;
        outer:
        for (int i = 0; i < 50; i++) {
            int j = 0;
            do {
                if (i * j > 900) break outer;
                if ((i + j) % 7 == 0 && j > 2 || i == 13) continue outer;
                total = total * 31 + (i < j ? i : j % 2 == 0 ? -j : j);
            } while (++j < 40);
        }
        int steps = 0;
        for (long n = 27; n != 1; steps++) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        line(total, steps, fibonacci(20), ackermann(2, 3));
    }

    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    static long ackermann(long m, long n) {
        return m == 0 ? n + 1 : n == 0 ? ackermann(m - 1, 1) : ackermann(m - 1, ackermann(m, n - 1));
    }
}
