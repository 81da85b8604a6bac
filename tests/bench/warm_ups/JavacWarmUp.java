import java.nio.file.Path;

/** For `roe install --warm-up JavacWarmUp.run`: compiles a sample of everyday code, as the command line would. */
public class JavacWarmUp {
    public static void run() throws Exception {
        Path source = Samples.unpack("Library.java"), folder = source.getParent();
        String[] arguments = {"-proc:none", "-cp", folder.toString(), "-d", folder.toString(), source.toString()};
        for (int round = 0; round < 60; round++) {
            if (com.sun.tools.javac.Main.compile(arguments) != 0) throw new AssertionError("the sample is wrong");
        }
    }
}
