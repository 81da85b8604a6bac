// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Show.explain;
import static support.Show.line;

import support.Loader;

/** A missing class matters only to the instruction that needs it, and each time. */
public class MissingClassesFailLazily {
    static final String[] USES = {
        "new Missing", "ldc type LMissing;", "iconst_0 | anewarray Missing", "iconst_0 | multianewarray [[LMissing; 1",
        "getstatic Missing f I", "invokestatic Missing m ()V", "ldc 'text | checkcast Missing",
        "ldc 'text | instanceof [LMissing;", "aconst_null | checkcast Missing", "aconst_null | instanceof Missing",
        "aconst_null | invokevirtual Missing m ()V", "aconst_null | invokestatic Main takes (LMissing;)V",
        "getstatic Main field LMissing;", "ldc type (LMissing;)V"};

    public static void main(String[] args) throws Throwable {
        for (String use : USES) {
            Loader loader = new Loader("""
                class public Caller | method public static call (Z)V | iload 0 | invokestatic Main use (Z)V | return
                frames | class Main | field static field LMissing; | method static takes (LMissing;)V | return
                method static use (Z)V | iload 0 | ifeq skip |""" + use + "| return | skip: return");
            line(use);
            for (boolean reached : new boolean[] {false, true, true}) {
                explain("  reached " + reached, () -> loader.call("Caller", "call", reached));
            }
        }
    }
}
