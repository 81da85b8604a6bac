import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** The sample inputs of the warm-ups, which lie in their jar. */
class Samples {
    /** Copies one to a new folder of its own. */
    static Path unpack(String name) throws IOException {
        Path file = Files.createTempDirectory("warm-up").resolve(name);
        try (InputStream sample = Samples.class.getResourceAsStream(name)) {
            Files.copy(sample, file);
        }
        return file;
    }
}
