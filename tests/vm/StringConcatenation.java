import static support.Show.line;

/** Every type of operand, the recipe's own tag characters, and many operands. */
public class StringConcatenation {
    public static void main(String[] args) {
        boolean z = true;
        byte b = -1;
        char c = 'é', wide = '€';
        short s = -2;
        int i = Integer.MIN_VALUE;
        long j = Long.MIN_VALUE;
        float f = 1e10f;
        double d = -0.0;
        String none = null;
        Object silent = new Object() { @Override public String toString() { return null; } };
        line("" + z + b + c + s + i + j + f + d + none + silent, c + "" + wide, b + s + "" + b + s, none + none);
        line(("\u0001" + i + "\u0002" + j + "\u0001").chars().sum());
        none += 1;
        line(none, none + "" == none);
        line("" + j + d + j + d + j + d + j + d + j + d + j + d + j + d + j + d + j + d + j + d + j + d + j + d);
    }
}
