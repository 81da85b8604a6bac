/** Static calls: Fibonacci numbers by plain recursion. */
public class Fibonacci {
    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int round = Scale.of(args, 100); round > 0; round--) sum += fibonacci(33 + round % 2);
        System.out.println(sum);
    }
}
