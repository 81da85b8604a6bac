/** Static calls and int arithmetic: Fibonacci numbers and the queens problem. */
public class Recursion {
    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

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
        System.out.println(fibonacci(35));
        System.out.println(queens((1 << 12) - 1, 0, 0, 0));
    }
}
