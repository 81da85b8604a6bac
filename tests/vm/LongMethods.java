// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Loader.runAssembly;

/** Branches and handlers span a method that is near the 64 KiB limit. */
public class LongMethods {
    public static void main(String[] args) {
        runAssembly("long loop", """
            version 49 | main | try top end caught any | iconst_1 | istore 0 | iconst_3 | istore 1
            top: iload 1 | iflt end | iload 0 | repeat 60001 ineg | iload 1 | imul | istore 0
            iinc 1 -1 | iconst_1 | iload 1 | idiv | pop | goto top | end: aconst_null | areturn
            caught: pop | iload 0 | invokestatic java/lang/Integer valueOf (I)Ljava/lang/Integer; | areturn
            """);
    }
}
