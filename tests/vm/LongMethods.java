// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Loader.runAssembly;

/** Branches and handlers span a method that is near the 64 KiB limit. */
public class LongMethods {
    public static void main(String[] args) {
        String step = "iload 0 | bipush 31 | imul | iload 1 | iadd | istore 0 |";
        runAssembly("long loop", "version 49 | main | try top end caught any | iconst_1 | istore 0 | iconst_3 | istore 1 | top:|"
            + step.repeat(9000) + """
            iinc 1 -1 | iconst_1 | iload 1 | idiv | pop | goto top | end:
            caught: pop | iload 0 | invokestatic java/lang/Integer valueOf (I)Ljava/lang/Integer; | areturn
            """);
    }
}
