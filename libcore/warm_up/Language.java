import java.util.EnumMap;
import java.util.EnumSet;

/** What records, concatenations, enums and exceptions need. */
final class Language {
    private record Mixed(String name, long n, double x, float f, char c, boolean flag) {}

    private enum Colour { RED, GREEN }

    static void run() {
        Mixed record = new Mixed("", 1, 2.5, 3.5f, 'c', true);
        WarmUp.use(record.toString(), record.hashCode(), record.equals(record), "<" + record, record.name + 1);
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
