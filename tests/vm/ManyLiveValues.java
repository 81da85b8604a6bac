// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Loader.runAssembly;

/** Hundreds of locals, and hundreds of stack slots, stay live across a collection. */
public class ManyLiveValues {
    public static void main(String[] args) {
        StringBuilder locals = new StringBuilder("main | limits 8 1000 |"),
            stack = new StringBuilder("main | limits 700 0 |");
        String box = "invokestatic java/lang/Long valueOf (J)Ljava/lang/Long; |";
        for (int i = 0; i < 300; i++) {
            locals.append("ldc " + (1000 + i) + "L | dup2 | lstore " + 3 * i + "|" + box + "astore " + (3 * i + 2)
                + "|");
            stack.append("ldc " + i * i + "L |");
        }
        locals.append("invokestatic java/lang/System gc ()V | lconst_0 |");
        for (int i = 0; i < 300; i++) {
            locals.append("lload " + 3 * i + "| aload " + (3 * i + 2)
                + "| invokevirtual java/lang/Long longValue ()J | lmul | lxor |");
        }
        runAssembly("locals", locals + box + "areturn");
        runAssembly("stack", stack + "invokestatic java/lang/System gc ()V |" + "lsub |".repeat(299) + box + "areturn");
    }
}
