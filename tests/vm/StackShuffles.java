// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Loader.runAssembly;

/** Each form of the dup, pop and swap instructions. */
public class StackShuffles {
    public static void main(String[] args) {
        String[] shuffles = {"dup", "dup_x1", "dup_x2", "dup2", "dup2_x1", "dup2_x2", "swap", "pop", "pop2"};
        String[][] stacks = {{"1", "2", "3", "4"}, {"1", "2", "3L"}, {"1", "2L", "3"}, {"1L", "2", "3"}, {"1L", "2L"}};
        // The kinds of the values that each shuffle leaves, from the top down; "-" where it would split a long.
        String[][] results = {
            {"IIIII", "IIIII", "IIIII", "IIIIII", "IIIIII", "IIIIII", "IIII", "III", "II"},
            {"-", "-", "-", "JJII", "JIJI", "JIIJ", "-", "-", "II"},
            {"IIJI", "-", "IJII", "-", "-", "-", "-", "JI", "-"},
            {"IIIJ", "IIIJ", "-", "IIIIJ", "-", "IIJII", "IIJ", "IJ", "J"},
            {"-", "-", "-", "JJJ", "-", "JJJ", "-", "-", "J"}};
        for (int i = 0; i < stacks.length; i++) {
            for (int j = 0; j < shuffles.length; j++) {
                StringBuilder code = new StringBuilder("main | ldc ' | astore 0 | ldc "
                    + String.join("| ldc ", stacks[i]));
                code.append("|" + shuffles[j] + "|");
                for (char kind : results[i][j].replace("-", "").toCharArray()) {
                    code.append("invokestatic java/lang/String valueOf (" + kind + ")Ljava/lang/String; | aload 0 |"
                        + "invokevirtual java/lang/String concat (Ljava/lang/String;)Ljava/lang/String; | astore 0 |");
                }
                runAssembly(String.join(" ", stacks[i]) + " " + shuffles[j], code + "aload 0 | areturn");
            }
        }
    }
}
