/** A benchmark's one argument, which multiplies its work. At 1, the default, HotSpot takes about a second. */
public class Scale {
    /** The count, scaled; at least 1. */
    static int of(String[] args, int count) {
        double scale = args.length == 0 ? 1 : Double.parseDouble(args[0]);
        return Math.toIntExact(Math.max(1, Math.round(count * scale)));
    }

    /** Does nothing. Launching it fills the cache without running a benchmark. */
    public static void main(String[] args) {}
}
