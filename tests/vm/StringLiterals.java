import static support.Show.line;

/** Literals are interned, and survive modified UTF-8. */
public class StringLiterals {
    static class Other {
        static String same() { return "shared literal"; }
    }

    public static void main(String[] args) {
        String built = new StringBuilder("shared ").append("literal").toString();
        line("shared literal" == Other.same(), built == Other.same(), built.intern() == Other.same());
        String fresh = new StringBuilder("first ").append(args.length).toString();
        line(fresh.intern() == fresh, "main" == Thread.currentThread().getName().intern(),
            "true" == String.valueOf(true));
        for (String text : new String[] {"", "\0", "a\0b", "\u007f\u0080\u00ff", "\u0100\u07ff\u0800", "\uffff",
                "\ud83d\ude00", "\ud800", "\udc00\ud800x"}) {
            int[] units = new int[text.length()];
            for (int i = 0; i < units.length; i++) units[i] = text.charAt(i);
            line(units, text.hashCode(), text.equals(new String(text.toCharArray())),
                new String(text).intern() == text);
        }
        int größe = 1;
        line("é 日本語 😀", größe, 名前());
    }

    static String 名前() {
        return new Throwable().getStackTrace()[0].getMethodName();
    }
}
