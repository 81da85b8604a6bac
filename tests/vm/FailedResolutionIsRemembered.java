// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Show.attempt;
import static support.Show.line;

import support.Assembler;
import support.Loader;

/** A reference that failed to resolve keeps failing, even once the class exists. */
public class FailedResolutionIsRemembered {
    public static void main(String[] args) throws Throwable {
        Loader loader = new Loader("""
            class public First | method public static get ()Ljava/lang/Object; | ldc type LLate; | areturn
            class public Second | method public static get ()Ljava/lang/Object; | ldc type LLate; | areturn
            """);
        try {
            loader.call("First", "get");
        } catch (NoClassDefFoundError thrown) {
            line(thrown, thrown.getCause());
        }
        loader.define("Late", Assembler.assembleOne("class public Late"));
        attempt("the same reference", () -> loader.call("First", "get"));
        attempt("another class's reference", () -> loader.call("Second", "get"));
    }
}
