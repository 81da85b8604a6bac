// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Loader.runAssembly;

/** Valid code that javac does not write. */
public class UnusualBytecode {
    static final String BOX = "| invokestatic java/lang/Integer valueOf (I)Ljava/lang/Integer; | areturn |";

    public static void main(String[] args) {
        for (String type : new String[] {"Z", "B", "C", "S"}) {
            runAssembly("return narrows to " + type,
                "main | invokestatic Main get ()" + type + BOX + "method static get ()" + type
                + "| ldc 131071 | ireturn");
            runAssembly("field narrows to " + type, "main | ldc 131071 | putstatic Main f " + type
                + "| getstatic Main f " + type
                + BOX + "field static f " + type);
        }
        runAssembly("boolean array keeps one bit",
            "main | iconst_1 | newarray 4 | dup | iconst_0 | iconst_3 | bastore | iconst_0 | baload" + BOX);
        runAssembly("null as any array", "main | aconst_null | iconst_0 | baload" + BOX);
        runAssembly("dead code", "version 49 | main | iconst_1" + BOX + "iconst_2 | pop | aconst_null | areturn");
        runAssembly("values on the stack at return", "main | lconst_1 | aconst_null | iconst_4" + BOX);
        runAssembly("a value on the stack across a loop", """
            version 49 | main | iconst_1 | iconst_5 | top: swap | iconst_3 | imul | swap | iconst_1 | isub
            dup | ifgt top | pop
            """ + BOX);
        runAssembly("an uninitialised object in a local", """
            version 49 | main | new java/lang/StringBuilder | astore 0 | aload 0 | astore 1
            invokestatic java/lang/System gc ()V
            aload 0 | ldc 'built | invokespecial java/lang/StringBuilder <init> (Ljava/lang/String;)V
            aload 1 | areturn
            """);
        runAssembly("falling into a handler", """
            version 49 | main | try from to to any | from: new java/lang/Error | dup
            invokespecial java/lang/Error <init> ()V
            to: areturn
            """);
        runAssembly("overloading by return and field type",
            "main | invokestatic Main get ()I | getstatic Main f I | iadd" + BOX + """
            method static get ()J | lconst_1 | lreturn | method static get ()I | iconst_2 | ireturn
            field static f J 10L | field static f I 20
            """);
        runAssembly("odd names", "main | invokestatic Main a-b+c\u00e9!* ()I" + BOX
            + "method static a-b+c\u00e9!* ()I | iconst_3 | ireturn");
        runAssembly("any object as an interface",
            "main | ldc 'text | invokeinterface java/lang/Runnable run ()V | aconst_null | areturn");
        runAssembly("the constant of an instance field is ignored",
            "main | new Main | dup | invokespecial Main <init> ()V | getfield Main f I" + BOX
            + "constructor | field final f I 9");
        runAssembly("monitors released out of order",
            "main | ldc 'a | monitorenter | ldc 'b | monitorenter | ldc 'a | monitorexit | ldc 'b |"
                + "monitorexit | iconst_0" + BOX);
        runAssembly("exit without enter", "main | ldc 'a | monitorexit | iconst_0" + BOX);
    }
}
