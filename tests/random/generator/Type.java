import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** The primitive types, each with the constants at which its arithmetic is most often got wrong. */
enum Type {
    BOOLEAN("Boolean", "true false"),
    BYTE("Byte", "0 1 -1 127 -128"),
    SHORT("Short", "0 1 -1 128 255 32767 -32768"),
    CHAR("Character", "0 1 127 128 255 256 32768 65535"),
    INT("Integer", "0 1 -1 2 -2 3 7 8 10 31 32 33 63 64 255 256 65535 65536 0x40000000 0x7ffffffe 0x7fffffff "
        + "0x80000000 0x80000001"),
    LONG("Long", "0L 1L -1L 2L 3L -8L 10L 64L 0x7fffffffL 0x80000000L -0x80000000L 0xffffffffL 0x100000000L "
        + "0x20000000000001L Long.MAX_VALUE Long.MIN_VALUE"),
    FLOAT("Float", "0f -0f 1f -1f 2f 0.5f -0.5f 0.1f 0x1p24f 0x1p31f 0x1p63f Float.MIN_VALUE Float.MAX_VALUE "
        + "Float.NaN 1f/0 -1f/0"),
    DOUBLE("Double", "0d -0d 1d -1d 2d 0.5 -2.5 0.1 0.49999999999999994 0x1p31 0x1p53 -0x1p63 Double.MIN_VALUE "
        + "Double.MAX_VALUE Double.NaN 1d/0 -1d/0");

    final String keyword = name().toLowerCase(Locale.ROOT);
    final String title = name().charAt(0) + keyword.substring(1);
    final String box;
    private final String[] edges;

    Type(String box, String edges) {
        this.box = box;
        this.edges = edges.split(" ");
    }

    /** The types that a grammar means by a group's name, or by keywords with commas between them. */
    static List<Type> group(String name) {
        return switch (name) {
            case "any" -> List.of(values());
            case "number" -> List.of(BYTE, SHORT, CHAR, INT, INT, INT, LONG, LONG, FLOAT, DOUBLE);
            case "integral" -> List.of(BYTE, SHORT, CHAR, INT, INT, LONG);
            case "narrow" -> List.of(BYTE, SHORT, CHAR);
            case "wide" -> List.of(INT, LONG, FLOAT, DOUBLE);
            case "whole" -> List.of(INT, LONG);
            case "real" -> List.of(FLOAT, DOUBLE);
            default -> Arrays.stream(name.split(",")).map(word -> valueOf(word.toUpperCase(Locale.ROOT))).toList();
        };
    }

    /** A constant expression of exactly this type. */
    String constant(Random random) {
        String edge = edges[random.nextInt(edges.length)];
        if (this == BOOLEAN) return edge;
        String text = random.nextBoolean() ? edge : switch (this) {
            case LONG -> (random.nextLong() >> random.nextInt(64)) + "L";
            case FLOAT -> random.nextInt(-9999, 9999) + "e-2f";
            case DOUBLE -> random.nextInt(-999999, 999999) + "e-3";
            default -> String.valueOf(random.nextInt() >> random.nextInt(32));
        };
        if (compareTo(INT) < 0) return "((" + keyword + ") " + text + ")";
        return text.startsWith("-") || text.contains("/") ? "(" + text + ")" : text;
    }
}
