import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Queue;
import java.util.Random;
import java.util.Set;

/** Contest exercises: edit distance, a sieve, modular powers, the game of life, and a search through sliding tiles. */
public class Puzzles {
    static int editDistance(String one, String other) {
        int[][] table = new int[one.length() + 1][other.length() + 1];
        for (int i = 0; i <= one.length(); i++) {
            for (int j = 0; j <= other.length(); j++) {
                if (i == 0 || j == 0) table[i][j] = i + j;
                else if (one.charAt(i - 1) == other.charAt(j - 1)) table[i][j] = table[i - 1][j - 1];
                else table[i][j] = 1 + Math.min(table[i - 1][j - 1], Math.min(table[i - 1][j], table[i][j - 1]));
            }
        }
        return table[one.length()][other.length()];
    }

    static long primePowers(int limit, long modulus) {
        boolean[] composite = new boolean[limit];
        long sum = 0;
        for (int prime = 2; prime < limit; prime++) {
            if (composite[prime]) continue;
            for (long multiple = (long) prime * prime; multiple < limit; multiple += prime) composite[(int) multiple] = true;
            long power = 1;
            for (long base = 3, exponent = prime; exponent > 0; exponent >>= 1, base = base * base % modulus) {
                if (exponent % 2 == 1) power = power * base % modulus;
            }
            sum += power;
        }
        return sum;
    }

    static int life(Random random, int side, int steps) {
        boolean[][] cells = new boolean[side][side];
        for (boolean[] row : cells) for (int x = 0; x < side; x++) row[x] = random.nextBoolean();
        int births = 0;
        for (; steps > 0; steps--) {
            boolean[][] next = new boolean[side][side];
            for (int y = 0; y < side; y++) {
                for (int x = 0; x < side; x++) {
                    int near = 0;
                    for (int dy = -1; dy <= 1; dy++) {
                        for (int dx = -1; dx <= 1; dx++) if (cells[(y + dy + side) % side][(x + dx + side) % side]) near++;
                    }
                    next[y][x] = near == 3 || near == 4 && cells[y][x];
                    if (next[y][x] && !cells[y][x]) births++;
                }
            }
            cells = next;
        }
        return births;
    }

    static int slide(int limit) {
        Set<String> seen = new HashSet<>(Set.of("12345678 "));
        Queue<String> queue = new ArrayDeque<>(seen);
        while (seen.size() < limit) {
            String board = queue.remove();
            int gap = board.indexOf(' ');
            for (int tile : new int[] {gap - 3, gap + 3, gap % 3 > 0 ? gap - 1 : -1, gap % 3 < 2 ? gap + 1 : -1}) {
                if (tile < 0 || tile > 8) continue;
                char[] moved = board.toCharArray();
                moved[gap] = moved[tile];
                moved[tile] = ' ';
                if (seen.add(new String(moved))) queue.add(String.valueOf(moved));
            }
        }
        return queue.element().hashCode();
    }

    public static void main(String[] arguments) {
        Random random = new Random(8);
        long checksum = 0;
        for (int round = Scale.of(arguments, 30); round > 0; round--) {
            String[] words = new String[2];
            for (int i = 0; i < 2; i++) words[i] = new String(random.ints(1200, 'a', 'e').toArray(), 0, 1200);
            checksum += editDistance(words[0], words[1]) + primePowers(1_000_000, 1_000_000_007 + round);
            checksum += life(random, 100, 40) + slide(60_000);
        }
        System.out.println(checksum);
    }
}
