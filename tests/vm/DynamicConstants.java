// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Show.attempt;
import static support.Show.line;

import java.lang.invoke.MethodHandles.Lookup;
import support.Loader;

/** A dynamic constant is computed once, and so is its failure. */
public class DynamicConstants {
    static final String BOOTSTRAP = " handle invokestatic DynamicConstants bootstrap "
        + "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;[Ljava/lang/Object;)Ljava/lang/Object; ";

    public static Object bootstrap(Lookup lookup, String name, Class<?> type, Object... arguments) {
        line("  bootstrap", lookup.lookupClass(), name, type, arguments);
        if (name.equals("exception")) throw new IllegalStateException();
        if (name.equals("error")) throw new AssertionError();
        return arguments.length == 0 ? null : arguments[0];
    }

    static void loadTwice(String constant, String then) {
        Loader loader = new Loader("main | ldc " + constant + "|" + then + "| areturn");
        for (int i = 0; i < 2; i++) attempt("constant", () -> loader.call("Main", "run"));
    }

    public static void main(String[] args) {
        loadTwice("dynamic all Ljava/lang/Object;" + BOOTSTRAP + "'text 1 2L 3F 4D type [I type (I)V"
            + " handle getstatic java/lang/System out Ljava/io/PrintStream;", "");
        loadTwice("dynamic nothing Ljava/lang/String;" + BOOTSTRAP, "");
        loadTwice("dynamic outer Ljava/lang/Object;" + BOOTSTRAP + "dynamic inner I" + BOOTSTRAP + "7", "");
        for (String type : new String[] {"I", "J", "F", "D"}) {
            loadTwice("dynamic widened " + type + BOOTSTRAP + "7", "invokestatic java/lang/String valueOf (" + type
                + ")Ljava/lang/String;");
        }
        loadTwice("dynamic misfit Ljava/lang/Integer;" + BOOTSTRAP + "'text", "");
        loadTwice("dynamic exception Ljava/lang/Object;" + BOOTSTRAP, "");
        loadTwice("dynamic error Ljava/lang/Object;" + BOOTSTRAP, "");
    }
}
