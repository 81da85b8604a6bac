import java.nio.file.Path;

/** For `roe install --warm-up JflexWarmUp.run`: generates a sample scanner. */
public class JflexWarmUp {
    public static void run() throws Exception {
        Path grammar = Samples.unpack("settings.flex");
        for (int round = 0; round < 100; round++) {
            jflex.Main.generate(new String[] {"--quiet", "--nobak", "-d", grammar.getParent().toString(), grammar.toString()});
        }
    }
}
