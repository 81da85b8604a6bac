// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Loader.runAssembly;
import static support.Show.attempt;

import support.Loader;

/** Which method a call selects when classes were compiled apart. */
public class MethodSelection {
    static String method(String flags, String result) {
        return "| method " + flags + " m ()Ljava/lang/Object; |"
            + (result == null ? "" : "ldc '" + result + "| areturn |");
    }

    static void call(String label, String invocation, String classes) {
        runAssembly(label, "main | new C | dup | invokespecial C <init> ()V |" + invocation
            + " m ()Ljava/lang/Object; | areturn |" + classes);
    }

    public static void main(String[] args) {
        String defaultI = "class interface I" + method("public", "I"), defaultJ = "class interface J"
            + method("public", "J");
        String both = "class C implements I J | constructor |", base = "class A | constructor" + method("public", "A");
        for (String invocation : new String[] {"invokeinterface I", "invokevirtual C"}) {
            call("a default and an abstract", invocation, both + defaultI + "class interface J"
                + method("public abstract", null));
            call("abstract again", invocation, both + defaultI + "class interface J implements I"
                + method("public abstract", null));
            call("a default and a static", invocation, both + defaultI + "class interface J"
                + method("public static", "J"));
            call("a default and a private", invocation, both + defaultI + "class interface J" + method("private", "J"));
            Loader loader = new Loader("main | new C | dup | invokespecial C <init> ()V |" + invocation
                + " m ()Ljava/lang/Object; | areturn |" + both + defaultI + defaultJ);
            // HotSpot throws a subclass of the specified error here.
            attempt("two defaults", () -> {
                try {
                    return loader.call("Main", "run");
                } catch (IncompatibleClassChangeError expected) {
                    return "conflict";
                }
            });
        }
        call("a package method for an interface's", "invokeinterface I", "class C implements I | constructor"
            + method("", "C") + defaultI);
        for (String flags : new String[] {"private", "public static", "protected", ""}) {
            call("below it: " + flags, "invokevirtual A", base + "class C extends A | constructor"
                + method(flags, "C"));
        }
        call("abstract below concrete", "invokevirtual A", base + "class abstract B extends A | constructor"
            + method("public abstract", null) + "class C extends B | constructor");
        call("a super call that names a grandparent", "invokevirtual C", base + "class B extends A | constructor"
            + method("public", "B") + "class C extends B | constructor" + method("public", null)
            + "aload 0 | invokespecial A m ()Ljava/lang/Object; | areturn");
    }
}
