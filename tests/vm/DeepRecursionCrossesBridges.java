// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// sanitize: -Xss8m

import static support.Show.line;

import java.util.function.IntUnaryOperator;
import support.Assembler;
import support.Loader;

/** A recursion in which compiled and interpreted methods take turns goes as deep as others, and overflows as cleanly. */
public class DeepRecursionCrossesBridges {
    public static IntUnaryOperator other;

    public static int descend(int depth) {
        return depth == 0 ? 0 : other.applyAsInt(depth - 1) + 1;
    }

    static double manyArguments(int depth, long a, double b, Object c, float d, int e, long f, int g, Object h, double i) {
        if (depth == 0) return a + b + d + e + f + g + i + (c == h ? 1 : 0);
        return manyArguments(depth - 1, f, i, h, d, g, a, e, c, b) + 1;
    }

    public static void main(String[] args) throws Throwable {
        // Its loop has two entries, so it is never compiled.
        byte[] bytes = Assembler.assembleOne("""
            version 49
            class public A implements java/util/function/IntUnaryOperator | constructor
            method public applyAsInt (I)I | iload 1 | ifge second
            first: | iinc 1 1
            second: | iload 1 | iflt first
            iload 1 | invokestatic DeepRecursionCrossesBridges descend (I)I | ireturn
            """);
        other = (IntUnaryOperator) new Loader("").define("A", bytes).getConstructor().newInstance();
        long total = 0;
        for (int i = 0; i < 5_000; i++) total += descend(10);
        line(total);
        line(descend(4_000));
        for (int i = 0; i < 3; i++) {
            try {
                descend(Integer.MAX_VALUE);
            } catch (StackOverflowError e) {
                line("overflowed, with a trace of " + e.getStackTrace().length);
            }
            try {
                manyArguments(-1, 1, 2, args, 3, 4, 5, 6, args, 7);
            } catch (StackOverflowError e) {
                line(manyArguments(1_001, 1, 2, args, 3, 4, 5, 6, args, 7));
            }
        }
    }
}
