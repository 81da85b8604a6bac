import static support.Show.attempt;
import static support.Show.line;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipEntry;

/** Compression, checksums, jar files and the zip file system. */
public class ZipAndJar {
    public static void main(String[] args) throws Throwable {
        byte[] text = "compressible ".repeat(500).getBytes();
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(text);
        }
        line(packed.size(), Arrays.equals(text,
            new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray())).readAllBytes()));
        for (Checksum checksum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            checksum.update(text, 1, 1000);
            checksum.update(ByteBuffer.allocateDirect(100));
            line(checksum.getValue());
        }
        Manifest manifest = new Manifest(new ByteArrayInputStream("Manifest-Version: 1.0\nKey: value\n".getBytes()));
        try (JarOutputStream out = new JarOutputStream(new FileOutputStream("made.jar"), manifest)) {
            out.putNextEntry(new ZipEntry("é/text"));
            out.write(text);
        }
        try (JarFile jar = new JarFile("made.jar"); var system = FileSystems.newFileSystem(Path.of("made.jar"));
                URLClassLoader loader = new URLClassLoader(new URL[] {new File("made.jar").toURI().toURL()})) {
            line(jar.stream().toList(), jar.getManifest().getMainAttributes().getValue("Key"),
                Files.size(system.getPath("é/text")),
                loader.getResourceAsStream("é/text").readAllBytes().length);
        }
        attempt("damaged", () -> new InflaterInputStream(new ByteArrayInputStream(text)).read());
    }
}
