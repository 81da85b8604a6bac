// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import static support.Show.line;

import support.Loader;
import support.Show.Computation;

/** The calls that concatenations and the methods of records make, their frames, and the strings that they give. */
public class GeneratedMethodsCallInOrder {
    record Noisy(String name) {
        @Override public String toString() {
            line("toString", name);
            if (name.equals("fail")) throw new IllegalStateException();
            return name.equals("null") ? null : name;
        }

        @Override public int hashCode() {
            line("hashCode", name);
            return name.hashCode();
        }

        @Override public boolean equals(Object other) {
            line("equals", name, other instanceof Noisy noisy ? noisy.name : null);
            return other instanceof Noisy noisy && name.equalsIgnoreCase(noisy.name);
        }
    }

    record Three(Noisy first, Object second, Noisy third) {}
    record Empty() {}
    record All(boolean z, byte b, char c, short s, int i, long j, float f, double d, String größe, Long λ) {}

    static void trace(Computation computation) throws Throwable {
        try {
            line(computation.compute());
        } catch (IllegalStateException thrown) {
            thrown.printStackTrace(System.out);
        }
    }

    /** javac turns objects into strings before the site, but earlier releases pass them to it. */
    static Object join(String recipe, Object... operands) throws Throwable {
        String object = "Ljava/lang/Object;", type = "(" + object.repeat(operands.length) + ")Ljava/lang/String;";
        StringBuilder source = new StringBuilder("class public Main | method public static join " + type);
        for (int i = 0; i < operands.length; i++) source.append(" | aload " + i);
        return new Loader(source + " | invokedynamic join " + type + " handle invokestatic "
            + "java/lang/invoke/StringConcatFactory makeConcatWithConstants (Ljava/lang/invoke/MethodHandles$Lookup;"
            + "Ljava/lang/String;Ljava/lang/invoke/MethodType;Ljava/lang/String;[" + object
            + ")Ljava/lang/invoke/CallSite; '" + recipe.replace('?', '\1') + " | areturn").call("Main", "join", operands);
    }

    static Three three(String first, String second, String third) {
        return new Three(new Noisy(first), second == null ? null : new Noisy(second), new Noisy(third));
    }

    static All all(long j, float f, double d) {
        return new All(true, (byte) -1, '\uffff', (short) -2, -3, j, f, d, null, 1L << 33);
    }

    public static void main(String[] args) throws Throwable {
        Three three = three("a", "null", "c");
        line(three, three.hashCode(), three.equals(three), three.equals(null), three.equals("other"));
        line(three.equals(three("A", "NULL", "C")), three.equals(three("a", null, "c")), three("a", null, "c"));
        record Local(int only) {}
        line(new Empty(), new Empty().hashCode(), new Empty().equals(new Empty()), new Local(1));
        All[] samples = {all(0, 0f, 0d), all(1L << 32, 0f, 0d), all(0, -0f, 0d), all(0, 0f, -0d),
            all(0, Float.NaN, Double.NaN), all(0, Float.intBitsToFloat(0x7fc00001), Double.NaN)};
        for (All left : samples) {
            line(left, left.hashCode());
            for (All right : samples) System.out.print(left.equals(right) ? '=' : '.');
        }

        Noisy failing = new Noisy("fail");
        trace(() -> three("a", "fail", "c").toString());
        for (Object operand : new Object[] {new Noisy("b"), new Noisy("null"), null, failing}) {
            for (String recipe : new String[] {"?", "<?", "?>", "<?>"}) trace(() -> join(recipe, operand));
            trace(() -> join("??", new Noisy("a"), operand));
            trace(() -> join("??,?", new Noisy("a"), operand, new Noisy("c")));
        }

        String empty = "", text = "text", none = null;
        line(empty + text == text, text + empty == text, "" + text == text, empty + empty + empty == empty,
            none + none + none, new Empty().toString() == new Empty().toString());
        line("the text of a recipe" + args.length + '\u00ff');
        String built = new StringBuilder("the text of").append(" a recipe").toString();
        line(built.intern() == built, ("\u00ff" + args.length + "\u0080").equals("\u00ff0\u0080"),
            ("\u0100" + args.length + "\ud800").equals("\u01000\ud800"));
    }
}
