// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Show.line;

import java.util.ArrayList;
import java.util.List;
import support.Loader;

/** Calls with up to the 255 slots that a method may take, from bytecode and through reflection. */
public class ManyArguments {
    public static void main(String[] args) throws Throwable {
        for (int count : new int[] {1, 2, 3, 6, 9, 127}) {
            StringBuilder descriptor = new StringBuilder("("), pushes = new StringBuilder(), sum = new StringBuilder();
            List<Object> arguments = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                descriptor.append(i % 2 == 0 ? "J" : "D");
                pushes.append("ldc " + i * 3 + (i % 2 == 0 ? "L|" : "D|"));
                sum.append("ldc 31L | lmul |" + (i % 2 == 0 ? "lload " + 2 * i + "|" : "dload " + 2 * i + "| d2l |")
                    + "ladd |");
                arguments.add(i * 3);
            }
            arguments.add("last");
            descriptor.append("Ljava/lang/String;)Ljava/lang/Object;");
            Loader loader = new Loader("main | limits 255 0 |" + pushes + "ldc 'last | invokestatic Main sum "
                + descriptor
                + "| areturn | method public static sum " + descriptor + "| limits 6 255 | aload " + 2 * count
                + "| lconst_1 |"
                + sum + """
                invokestatic java/lang/String valueOf (J)Ljava/lang/String;
                invokevirtual java/lang/String concat (Ljava/lang/String;)Ljava/lang/String; | areturn
                """);
            line(loader.call("Main", "run"), loader.call("Main", "sum", arguments.toArray()));
        }
        Mixed mixed = (z, b, c, s, i, j, f, d, o, f2, j2) -> line(z, b, c, s, i, j, f, d, o, f2, j2);
        mixed.take(true, (byte) -1, 'c', (short) -2, 3, 1L << 40, 0.5f, -0.25, "o", 7f, -8);
    }

    interface Mixed {
        void take(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, long j2);
    }
}
