/** Backtracking and bit arithmetic: the queens problem. */
public class Queens {
    static int queens(int all, int columns, int left, int right) {
        if (columns == all) return 1;
        int solutions = 0;
        for (int free = all & ~(columns | left | right); free != 0; free &= free - 1) {
            int place = free & -free;
            solutions += queens(all, columns | place, (left | place) << 1, (right | place) >> 1);
        }
        return solutions;
    }

    public static void main(String[] args) {
        long solutions = 0;
        for (int round = Scale.of(args, 2400); round > 0; round--) {
            int first = 1 << round % 12;
            solutions += queens((1 << 12) - 1, first, first << 1, first >> 1);
        }
        System.out.println(solutions);
    }
}
