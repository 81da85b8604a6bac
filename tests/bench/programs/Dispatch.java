import java.util.Random;

/** Virtual and interface calls with several receivers: evaluating an expression tree. */
public class Dispatch {
    interface Expression {
        long evaluate(long x);
    }

    abstract static class Binary implements Expression {
        Expression left, right;

        abstract long combine(long a, long b);

        @Override
        public long evaluate(long x) {
            return combine(left.evaluate(x), right.evaluate(x));
        }
    }

    static Expression grow(Random random, int depth) {
        long constant = random.nextInt(100);
        if (depth == 0) return random.nextBoolean() ? x -> x : x -> constant;
        Binary node = switch (random.nextInt(3)) {
            case 0 -> new Binary() { @Override long combine(long a, long b) { return a + b; } };
            case 1 -> new Binary() { @Override long combine(long a, long b) { return a * b + 1; } };
            default -> new Binary() { @Override long combine(long a, long b) { return a ^ b >>> 3; } };
        };
        node.left = grow(random, depth - 1);
        node.right = grow(random, depth - 1);
        return node;
    }

    public static void main(String[] args) {
        Expression expression = grow(new Random(4), 10);
        long digest = 0;
        for (int x = Scale.of(args, 60_000); x > 0; x--) digest += expression.evaluate(x);
        System.out.println(digest);
    }
}
