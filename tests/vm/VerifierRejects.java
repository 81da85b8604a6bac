// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Loader.runAssembly;
import static support.Show.line;

/** Ill-typed code gets a VerifyError, in old class files and new. */
public class VerifierRejects {
    static final String[] BODIES = {
        "iconst_0 | areturn",
        "aconst_null | iconst_0 | iadd | pop",
        "iconst_0 | ireturn",
        "return",
        "pop",
        "aload 3 | areturn",
        "lconst_0 | lstore 0 | iconst_0 | istore 1 | lload 0 | pop2",
        "lconst_0 | lstore 0 | iload 0 | pop",
        "fconst_0 | iconst_0 | iadd | pop",
        "dconst_0 | lneg | pop2",
        "limits 1 0 | aconst_null | aconst_null",
        "limits 1 1 | iconst_0 | istore 1",
        "ldc 'text | athrow",
        "ldc 'text | arraylength | pop",
        "iconst_0 | monitorenter",
        "iconst_1 | newarray 10 | iconst_0 | aaload | pop",
        "iconst_1 | newarray 10 | iconst_0 | faload | pop",
        "iconst_1 | newarray 8 | iconst_0 | lconst_0 | lastore",
        "ldc 'text | invokevirtual java/lang/Integer intValue ()I | pop",
        "ldc 'text | getfield Main number I | pop",
        "ldc 'text | putstatic Main self LMain;",
        "iconst_0 | invokestatic java/lang/String valueOf (Ljava/lang/Object;)Ljava/lang/String; | pop",
        "new java/lang/Object | areturn",
        "new Main | dup | invokespecial java/lang/Object <init> ()V | areturn",
        "new Main | dup | dup | invokespecial Main <init> ()V | invokespecial Main <init> ()V",
        "ldc 'text | invokespecial java/lang/String length ()I | pop",
        "ldc 'text | invokevirtual java/lang/Object clone ()Ljava/lang/Object; | areturn",
        "aconst_null | areturn | method <init> (I)V | return | method static unused ()Ljava/lang/Object;",
        "aconst_null | areturn | method static fallsOffTheEnd ()V | nop | method static unused ()Ljava/lang/Object;",
        "iconst_0 | iconst_0 | ifeq join | pop | join:",
        "iconst_0 | ifeq other | iconst_0 | goto join | other: aconst_null | join: areturn",
        "try from to to java/lang/String | from: aconst_null | athrow | to: areturn"};

    public static void main(String[] args) {
        for (String body : BODIES) {
            line(body);
            for (String version : new String[] {"49", "61"}) {
                runAssembly(version, "version " + version + "| main |" + body
                    + "| aconst_null | areturn | constructor | field number I | field static self LMain;");
            }
        }
    }
}
