import java.util.Random;

/** Loops over arrays: a sieve, and the edit distance of two sequences. */
public class Tables {
    static int countPrimes(int limit) {
        boolean[] composite = new boolean[limit];
        int count = 0;
        for (int i = 2; i < limit; i++) {
            if (composite[i]) continue;
            count++;
            for (long j = (long) i * i; j < limit; j += i) composite[(int) j] = true;
        }
        return count;
    }

    static int editDistance(int[] a, int[] b) {
        int[][] cost = new int[a.length + 1][b.length + 1];
        for (int i = 0; i <= a.length; i++) {
            for (int j = 0; j <= b.length; j++) {
                cost[i][j] = i == 0 || j == 0 ? i + j
                    : Math.min(Math.min(cost[i - 1][j], cost[i][j - 1]) + 1,
                        cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1));
            }
        }
        return cost[a.length][b.length];
    }

    public static void main(String[] args) {
        Random random = new Random(2);
        long digest = 0;
        for (int round = Scale.of(args, 160); round > 0; round--) {
            digest += countPrimes(1_500_000 + round);
            digest += editDistance(random.ints(1000, 0, 4).toArray(), random.ints(1000, 0, 4).toArray());
        }
        System.out.println(digest);
    }
}
