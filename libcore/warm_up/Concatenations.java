/** A concatenation's call site needs forms that depend on the types of its operands, and on where its constants are. */
final class Concatenations {
    static void run() {
        shapes("s", new Object(), 1, 2L, 3.5, 4.5f, 'c', true);
    }

    private static void shapes(String s, Object o, int i, long n, double x, float f, char c, boolean b) {
        WarmUp.use(
                s + s, s + o, s + i, s + n, s + c, c + s, i + s, "" + i, "" + n, "" + c, "" + x, "" + o, s + ">",
                o + ">", i + ">", n + ">", x + ">", c + ">", "<" + s + ">", "<" + o + ">", "<" + i + ">", "<" + n + ">",
                "<" + x + ">", "<" + c + ">", "<" + b + ">", "<" + s + "," + s + ">", "<" + i + "," + i + ">");
        WarmUp.use(
                "<" + s, "<" + i, "<" + n, "<" + x, "<" + c, "<" + b, "<" + o, "<" + f);
        WarmUp.use(
                "<" + s + "," + s, "<" + s + "," + i, "<" + s + "," + n, "<" + i + "," + s, "<" + i + "," + i,
                "<" + i + "," + n, "<" + n + "," + s, "<" + n + "," + i, "<" + n + "," + n, "<" + s + "," + x,
                "<" + x + "," + s, "<" + i + "," + x, "<" + x + "," + x, "<" + s + "," + c, "<" + c + "," + s,
                "<" + c + "," + i, "<" + i + "," + c, "<" + s + "," + b, "<" + b + "," + s, "<" + i + "," + b,
                "<" + s + "," + o, "<" + o + "," + s, "<" + o + "," + o, "<" + i + "," + o, "<" + o + "," + i);
        WarmUp.use(
                "<" + s + "," + s + "," + s, "<" + s + "," + s + "," + i, "<" + s + "," + i + "," + s,
                "<" + s + "," + i + "," + i, "<" + i + "," + s + "," + s, "<" + i + "," + s + "," + i,
                "<" + i + "," + i + "," + s, "<" + i + "," + i + "," + i, "<" + s + "," + s + "," + n,
                "<" + s + "," + n + "," + s, "<" + s + "," + n + "," + n, "<" + n + "," + n + "," + n,
                "<" + s + "," + s + "," + o, "<" + o + "," + o + "," + o, "<" + s + "," + s + "," + x,
                "<" + s + "," + x + "," + x, "<" + s + "," + i + "," + n, "<" + s + "," + c + "," + s,
                "<" + s + "," + s + "," + b);
        WarmUp.use(
                "<" + s + "," + s + "," + s + "," + s, "<" + s + "," + s + "," + s + "," + i,
                "<" + s + "," + s + "," + i + "," + i, "<" + s + "," + i + "," + i + "," + i,
                "<" + i + "," + i + "," + i + "," + i, "<" + s + "," + i + "," + s + "," + i,
                "<" + s + "," + s + "," + s + "," + s + "," + s, "<" + i + "," + i + "," + i + "," + i + "," + i,
                "<" + s + "," + s + "," + s + "," + s + "," + s + "," + s);
    }
}
