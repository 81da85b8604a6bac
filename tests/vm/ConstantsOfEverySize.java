import static support.Show.line;

/** Constants around the limits of each of DEX's encodings, in code and as static values. */
public class ConstantsOfEverySize {
    static final byte BYTE = -128;
    static final char CHAR = '\uffff';
    static final short SHORT = -32768;
    static final int INT = 0x00800000;
    static final long LONG = 0xff00000000L;
    static final float FLOAT = -0f;
    static final double DOUBLE = 0x1p-1074;
    static final boolean BOOLEAN = true;
    static final String STRING = "constant";

    public static void main(String[] args) throws Throwable {
        line(-9, -8, 7, 8, 127, 128, 32767, 32768, -32768, -32769, 0x10000, 0x7fff0000, 0x80000000, 0xffff0000,
            0x10001);
        line(0L, 1L, -1L, 32767L, 32768L, -32769L, 0x7fffffffL, 0x80000000L, -0x80000001L, 1L << 48, -1L << 48,
            1L << 47);
        line(0f, 1f, 2f, -0f, 0.5f, 0.1f, Float.NaN, 0.0, 1.0, -0.0, 2.0, 0.1, Double.MIN_VALUE, Double.NaN);
        for (String name : new String[] {"BYTE", "SHORT", "INT", "LONG", "FLOAT", "DOUBLE", "BOOLEAN", "STRING"}) {
            line(name, ConstantsOfEverySize.class.getDeclaredField(name).get(null));
        }
        line(ConstantsOfEverySize.class.getDeclaredField("CHAR").getInt(null));
    }
}
