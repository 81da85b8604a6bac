import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** javac on a large tree: the first so many files of the JDK's own sources, unpacked in sources/. It writes to out/. */
public class Javac {
    static List<Path> filesUnder(String folder) throws IOException {
        try (Stream<Path> paths = Files.walk(Path.of(folder))) {
            return paths.filter(Files::isRegularFile).sorted().toList();
        }
    }

    public static void main(String[] args) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("--patch-module", "java.base=out/java.base",
            "-d", "out/classes", "-proc:none", "-nowarn", "-XDsuppressNotes", "-XDignore.symbol.file"));
        // Only these files patch the module. Were the others there, javac would parse them too, whatever the scale.
        for (Path source : filesUnder("sources").subList(0, Scale.of(args, 25))) {
            Path copy = Path.of("out").resolve(Path.of("sources").relativize(source));
            Files.createDirectories(copy.getParent());
            arguments.add(Files.copy(source, copy).toString());
        }
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        if (javac.run(System.out, System.err, arguments.toArray(String[]::new)) != 0) System.exit(1);

        CRC32 crc = new CRC32();
        List<Path> classes = filesUnder("out/classes");
        for (Path file : classes) crc.update(Files.readAllBytes(file));
        for (Path file : filesUnder("out/java.base")) Files.delete(file);
        for (Path file : classes) Files.delete(file);
        System.out.println(classes.size() + " classes, CRC " + crc.getValue());
    }
}
