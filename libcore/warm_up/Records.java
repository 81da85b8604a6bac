import java.util.EnumMap;
import java.util.EnumSet;

/** The generated methods of records, and what enums and exceptions need. */
final class Records {
    private record Single(Object a) {}
    private record Pair(Object a, Object b) {}
    private record Triple(Object a, Object b, Object c) {}
    private record Quadruple(Object a, Object b, Object c, Object d) {}
    private record Point(int x, int y) {}
    private record Counted(String name, int count) {}
    private record Mixed(String name, long n, double x, boolean flag) {}

    private enum Colour { RED, GREEN }

    static void run() {
        for (Record record : new Record[] {new Single(""), new Pair("", ""), new Triple("", "", ""),
                new Quadruple("", "", "", ""), new Point(1, 2), new Counted("", 1), new Mixed("", 1, 2, true)}) {
            WarmUp.use(record.toString(), record.hashCode(), record.equals(record));
        }
        EnumMap<Colour, String> names = new EnumMap<>(Colour.class);
        names.put(Colour.valueOf("RED"), "red");
        WarmUp.use(names.toString(), EnumSet.allOf(Colour.class).toString());
        try {
            Integer.parseInt("x");
        } catch (NumberFormatException thrown) {
            Exception outer = new IllegalStateException("outer", thrown);
            outer.addSuppressed(new Exception());
            outer.printStackTrace(new java.io.PrintWriter(new java.io.StringWriter()));
        }
    }
}
