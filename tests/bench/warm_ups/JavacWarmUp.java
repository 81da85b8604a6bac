import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** For `roe install --warm-up JavacWarmUp.run`: compiles a sample of everyday code, as the command line would. */
public class JavacWarmUp {
    public static void run() throws Exception {
        Path folder = Files.createTempDirectory("warm-up"), source = folder.resolve("Library.java");
        try (InputStream sample = JavacWarmUp.class.getResourceAsStream("Library.java")) {
            Files.copy(sample, source);
        }
        String[] arguments = {"-proc:none", "-cp", folder.toString(), "-d", folder.toString(), source.toString()};
        for (int round = 0; round < 60; round++) {
            if (com.sun.tools.javac.Main.compile(arguments) != 0) throw new AssertionError("the sample is wrong");
        }
    }
}
