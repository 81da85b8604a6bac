import static support.Show.explain;
import static support.Show.line;

import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;

/** java.nio.file, channels, mappings and locks. */
public class FilesAndChannels {
    public static void main(String[] args) throws Throwable {
        Path file = Files.createDirectories(Path.of("a", "b")).resolve("data");
        Files.writeString(file, "0123456789");
        Files.move(Files.copy(file, Path.of("a/copy")), Path.of("a/b/moved"), StandardCopyOption.ATOMIC_MOVE);
        Files.createSymbolicLink(Path.of("a/link"), Path.of("b/data"));
        try (Stream<Path> paths = Files.walk(Path.of("a"))) {
            line(paths.sorted().toList(), Files.isSameFile(file, Path.of("a/link")), Files.size(file));
        }
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE);
            FileLock lock = channel.lock()) {
            MappedByteBuffer mapped = channel.map(FileChannel.MapMode.READ_WRITE, 2, 4);
            mapped.putShort((short) 0x4142);
            mapped.force();
            channel.write(new ByteBuffer[] {ByteBuffer.wrap("x".getBytes()),
                ByteBuffer.allocateDirect(1).put(0, (byte) 'y')});
            channel.truncate(8);
            line(Files.readString(file), channel.position(), lock.isValid());
        }
        explain("missing", () -> Files.readAllBytes(Path.of("missing")));
        explain("exists", () -> Files.createFile(Path.of("a/b/data")));
        explain("not empty", () -> Files.delete(Path.of("a")));
        line(Files.size(FileSystems.getFileSystem(URI.create("jrt:/"))
            .getPath("/modules/java.base/java/lang/Object.class")));
    }
}
