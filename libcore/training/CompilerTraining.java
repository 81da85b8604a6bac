import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.jar.*;
import javax.tools.*;

/** The same for javac, which compiles the training's own sources, and then a faulty one. */
public final class CompilerTraining {
    private CompilerTraining() {}

    private static final String FAULTY = """
            import java.util.*;
            public class Faulty implements Runnable {
                int twice(int number) { List raw = new ArrayList(); raw.add(missing); String text = number; twice(""); }
            }
            """;

    public static void main(String[] arguments) throws IOException {
        Path folder = Files.createTempDirectory("compiler");
        try {
            List<String> words = new ArrayList<>(List.of("-g", "-d", folder.toString()));
            words.addAll(extractSources(folder));
            JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
            int status = compiler.run(null, null, null, words.toArray(String[]::new));
            if (status != 0) throw new AssertionError("javac ended with status " + status);
            try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null)) {
                var sources = files.getJavaFileObjects(Files.writeString(folder.resolve("Faulty.java"), FAULTY));
                List<String> options = List.of("-proc:none", "-Xdiags:verbose", "-Xlint:all");
                compiler.getTask(new StringWriter(), files, null, options, null, sources).call();
            }
        } finally {
            Storage.remove(folder);
        }
    }

    private static List<String> extractSources(Path folder) throws IOException {
        List<String> paths = new ArrayList<>();
        try (JarFile jar = new JarFile(System.getProperty("java.class.path"))) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                if (!entry.getName().endsWith(".java")) continue;
                Path path = folder.resolve(Path.of(entry.getName()).getFileName());
                Files.copy(jar.getInputStream(entry), path);
                paths.add(path.toString());
            }
        }
        return paths;
    }
}
