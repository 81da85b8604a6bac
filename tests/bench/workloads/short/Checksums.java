import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** A command-line tool: the size, CRC and SHA-256 of some files in the working folder. */
public class Checksums {
    public static void main(String[] args) throws IOException, NoSuchAlgorithmException {
        Path folder = Path.of(".");
        PathMatcher wanted = folder.getFileSystem().getPathMatcher("glob:*.{stdin,txt}");
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        try (Stream<Path> entries = Files.list(folder)) {
            for (Path file : entries.map(Path::getFileName).filter(wanted::matches).sorted().toList()) {
                byte[] bytes = Files.readAllBytes(file);
                CRC32 check = new CRC32();
                check.update(bytes);
                System.out.println(String.format("%s %08x %,7d %s", HexFormat.of().formatHex(digest.digest(bytes)), check.getValue(), Files.size(file), file));
            }
        }
    }
}
