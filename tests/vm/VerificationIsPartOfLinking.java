// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Show.attempt;
import static support.Show.line;

import support.Loader;

/** A class that fails verification loads, is never initialised, and fails each time. */
public class VerificationIsPartOfLinking {
    public static void main(String[] args) throws Throwable {
        Loader loader = new Loader("""
            class public Bad | method static <clinit> ()V | iconst_3 | invokestatic java/lang/System exit (I)V | return
            method public static good ()V | return | method static bad ()V | pop | return
            class public Heir extends Bad
            class public Caller | method public static call ()V | invokestatic Bad good ()V | return
            method public static idle ()V | return
            """);
        line(loader.loadClass("Heir").getSuperclass());
        attempt("its caller links", () -> loader.call("Caller", "idle"));
        for (int i = 0; i < 2; i++) {
            attempt("call", () -> loader.call("Caller", "call"));
            attempt("initialise", () -> Class.forName("Bad", true, loader));
            attempt("initialise a subclass", () -> Class.forName("Heir", true, loader));
        }
    }
}
