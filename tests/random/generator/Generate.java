import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * usage: Generate TESTS_RANDOM FOLDER FIRST-LAST...
 *
 * Makes FOLDER/FIRST-LAST.jar, with the sources and classes of those seeds, unless it is there. Prints each range once
 * its jar is ready. One process makes them all, because javac is several times faster when warm.
 */
public final class Generate {
    private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();
    private static final StandardJavaFileManager FILES = JAVAC.getStandardFileManager(null, null, null);

    private final Map<String, ByteArrayOutputStream> entries = new TreeMap<>();
    private final List<JavaFileObject> sources = new ArrayList<>();

    public static void main(String[] args) throws IOException {
        Path home = Path.of(args[0]);
        Grammar grammar = new Grammar(home.resolve("grammar"));
        for (String range : List.of(args).subList(2, args.length)) {
            Path jar = Path.of(args[1], range + ".jar");
            if (!Files.exists(jar)) {
                Generate batch = new Generate();
                for (String name : List.of("World", "Cell", "Main")) {
                    batch.addSource(name, Files.readString(home.resolve("runtime/" + name + ".java")));
                }
                String[] ends = range.split("-");
                for (long seed = Long.parseLong(ends[0]); seed <= Long.parseLong(ends[1]); seed++) {
                    batch.addSource("Program" + seed, new ProgramWriter(grammar, seed).write());
                }
                batch.compile();
                batch.store(jar);
            }
            System.out.println(range);
        }
    }

    private OutputStream newEntry(String name) {
        return entries.computeIfAbsent(name, unused -> new ByteArrayOutputStream());
    }

    private void addSource(String name, String text) throws IOException {
        newEntry(name + ".java").write(text.getBytes(StandardCharsets.UTF_8));
        sources.add(new SimpleJavaFileObject(URI.create(name + ".java"), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return text;
            }
        });
    }

    private void compile() {
        JavaFileManager intoEntries = new ForwardingJavaFileManager<>(FILES) {
            @Override
            public JavaFileObject getJavaFileForOutput(Location at, String name, JavaFileObject.Kind kind,
                FileObject sibling) {
                return new SimpleJavaFileObject(URI.create(name + ".class"), kind) {
                    @Override
                    public OutputStream openOutputStream() {
                        return newEntry(name + ".class");
                    }
                };
            }
        };
        List<String> options = List.of("-proc:none", "-nowarn", "-Xlint:none", "-Xmaxerrs", "10");
        if (!JAVAC.getTask(null, intoEntries, null, options, null, sources).call()) {
            throw new IllegalStateException("the grammar made a program that is not Java");
        }
    }

    private void store(Path jar) throws IOException {
        Path unfinished = Files.createTempFile(jar.getParent(), "batch", ".part");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(unfinished))) {
            zip.setLevel(1);
            for (Map.Entry<String, ByteArrayOutputStream> entry : entries.entrySet()) {
                zip.putNextEntry(new ZipEntry(entry.getKey()));
                entry.getValue().writeTo(zip);
            }
        }
        Files.move(unfinished, jar, StandardCopyOption.ATOMIC_MOVE);
    }
}
