// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Loader.runAssembly;

/** Old class files use jsr and ret. */
public class Subroutines {
    static final String RETURN_LOCAL =
        "| iload 0 | invokestatic java/lang/Integer valueOf (I)Ljava/lang/Integer; | areturn |";

    public static void main(String[] args) {
        for (int version : new int[] {45, 49, 50, 51}) {
            runAssembly("called twice in version " + version,
                "version " + version + "| main | iconst_1 | istore 0 | jsr sub | jsr sub"
                + RETURN_LOCAL + "sub: astore 1 | iinc 0 10 | ret 1");
        }
        runAssembly("nested", "version 49 | main | iconst_0 | istore 0 | jsr outer | jsr outer" + RETURN_LOCAL + """
            outer: astore 1 | jsr inner | iinc 0 100 | jsr inner | ret 1
            inner: astore 2 | iinc 0 1 | ret 2
            """);
        runAssembly("a local of two types", """
            version 49 | main | iconst_5 | istore 0 | jsr sub | iload 0 | pop | ldc 'kept | astore 0
            jsr sub | aload 0 | areturn
            sub: astore 1 | invokestatic java/lang/System gc ()V | ret 1
            """);
        runAssembly("finally after a throw", """
            version 49 | main | try from to handler any | iconst_0 | istore 0
            from: aconst_null | athrow | to: handler: astore 1 | jsr sub
            """ + RETURN_LOCAL + """
            try guarded end caught any
            sub: astore 2 | guarded: iinc 0 1 | aload 1 | athrow | end: caught: pop | iinc 0 2 | ret 2
            """);
        runAssembly("never returns",
            "version 49 | main | iconst_2 | istore 0 | jsr sub | aconst_null | areturn | sub: pop" + RETURN_LOCAL);
        runAssembly("recursive", "version 49 | main | jsr sub | aconst_null | areturn | sub: astore 0 |"
            + "jsr sub | ret 0");
        runAssembly("ret of an int", "version 49 | main | iconst_0 | istore 0 | ret 0");
    }
}
