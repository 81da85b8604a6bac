// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Show.attempt;

import support.Loader;

/** Two loaders that share a member must agree on the classes in its type. */
public class LoaderConstraints {
    public static void main(String[] args) throws Throwable {
        String library = """
            class public Value | constructor
            class public Library | constructor | field public static field LValue;
            method public static make ()LValue; | new Value | dup | invokespecial Value <init> ()V | areturn
            method public take (LValue;)V | return
            """;
        for (String use : new String[] {"invokestatic Library make ()LValue;", "getstatic Library field LValue;"}) {
            for (String own : new String[] {"", "| class public Value"}) {
                Loader parent = new Loader(library);
                parent.loadClass("Value");
                Loader child = new Loader("main | ldc type LValue; |" + use + "| ldc 'agreed | areturn" + own, parent);
                attempt(use + own, () -> child.call("Main", "run"));
            }
        }
        Loader late = new Loader("main | invokestatic Library make ()LValue; | pop | ldc type LValue; |"
            + "areturn | class public Value", new Loader(library));
        attempt("loaded after the call", () -> late.call("Main", "run"));
        Loader parent = new Loader(library);
        Loader heir = new Loader("class public Heir extends Library | method public take (LValue;)V |"
            + "return | class public Value", parent);
        parent.loadClass("Value");
        heir.loadClass("Value");
        attempt("overriding", () -> Class.forName("Heir", true, heir));
    }
}
