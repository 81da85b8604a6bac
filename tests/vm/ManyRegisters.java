// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Loader.runAssembly;

/** Every kind of instruction works on locals past the reach of DEX's 4- and 8-bit register fields. */
public class ManyRegisters {
    public static void main(String[] args) {
        for (int base : new int[] {0, 10, 245, 300, 40_000}) {
            // Locals from the base: int, long, double, float, Main, long[].
            String body = """
                sipush 1000 | istore #0 | ldc 5000000000L | lstore #1 | ldc 1.5D | dstore #3 | ldc 2.5F | fstore #5
                new Main | dup | invokespecial Main <init> ()V | astore #6 | iconst_3 | newarray 11 | astore #7
                again: iinc #0 -300 | lload #1 | iload #0 | i2l | ladd | iload #0 | lshl | lstore #1
                iload #0 | ifgt again
                aload #6 | lload #1 | putfield Main wide J | aload #7 | iconst_1 | aload #6
                getfield Main wide J | lastore
                dload #3 | fload #5 | f2d | dmul | dneg | dstore #3 | aload #7 | arraylength | iload #0 | if_icmplt skip
                aload #6 | monitorenter | aload #6 | instanceof Main | istore #0 | aload #6 | monitorexit
                skip: iload #0 | iconst_0 | idiv | istore #0 | after: goto done
                caught: astore #8 | invokestatic java/lang/System gc ()V
                done: aload #6 | checkcast Main | iload #0 | aload #7 | iconst_1 | laload | dload #3 | fload #5
                invokevirtual Main join (IJDF)Ljava/lang/Object; | areturn
                """;
            for (int i = 0; i < 9; i++) body = body.replace("#" + i, String.valueOf(base + i));
            runAssembly("from " + base, "version 49 | main | limits 10 " + (base + 9) + "| try skip after caught any |"
                + body + """
                constructor | field wide J
                method join (IJDF)Ljava/lang/Object; | iload 1 | i2d | lload 2 | l2d | dadd | dload 4
                dadd | fload 6 | f2d
                dadd | invokestatic java/lang/Double valueOf (D)Ljava/lang/Double; | areturn
                """);
        }
    }
}
