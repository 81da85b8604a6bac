import java.io.*;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Locale;
import java.util.Properties;
import java.util.Scanner;
import java.util.jar.JarFile;

/** Readers and writers, files, jars and resources. File channels would load libnet, which asks about the network. */
final class Input {
    private static final byte[] LINES = "12 3.5 word\nkey=value\n".getBytes(StandardCharsets.UTF_8);

    static void run() throws Exception {
        for (Locale locale : Text.LOCALES) scan(locale);
        for (String charset : new String[] {"UTF-8", "ANSI_X3.4-1968"}) copy(charset);
        binary();
        files(WarmUp.class.getProtectionDomain().getCodeSource().getLocation());
    }

    private static void scan(Locale locale) {
        try (Scanner scanner = new Scanner(new ByteArrayInputStream(LINES)).useLocale(locale)) {
            WarmUp.use(scanner.hasNextInt(), scanner.nextLong(), scanner.nextDouble(), scanner.hasNext(),
                    scanner.next());
            while (scanner.hasNextLine()) scanner.nextLine();
        }
    }

    private static void copy(String charset) throws IOException {
        try (var reader = new BufferedReader(new InputStreamReader(new ByteArrayInputStream(LINES), charset));
                var stream = new PrintStream(new BufferedOutputStream(new ByteArrayOutputStream()), true, charset);
                var writer = new PrintWriter(new BufferedWriter(new OutputStreamWriter(stream, charset)))) {
            stream.println(reader.readLine());
            stream.printf("%s%n", 1);
            reader.lines().forEach(writer::println);
        }
        new Properties().load(new ByteArrayInputStream(LINES));
        WarmUp.use(new StreamTokenizer(new StringReader("1")).nextToken());
    }

    private static void binary() throws IOException {
        var bytes = new ByteArrayOutputStream();
        new DataOutputStream(bytes).writeUTF("text");
        WarmUp.use(new DataInputStream(new ByteArrayInputStream(bytes.toByteArray())).readUTF(),
                ByteBuffer.allocate(16).putInt(1).putLong(2).flip().getInt());
    }

    private static void files(URL ownJar) throws Exception {
        Path path = Path.of(ownJar.toURI());
        File file = path.toFile();
        WarmUp.use(path.toAbsolutePath().normalize().getParent().resolve("other").toString(), Files.exists(path),
                Files.isDirectory(path), Files.size(path), file.getCanonicalFile().toURI().toURL(), file.length());
        try (var stream = new BufferedInputStream(new FileInputStream(file)); var jar = new JarFile(file)) {
            WarmUp.use(stream.readNBytes(4), Collections.list(jar.entries()), jar.stream().count(),
                    jar.getManifest().getMainAttributes().getValue("Main-Class"));
        }
        var connection = WarmUp.class.getResource("WarmUp.class").openConnection();
        connection.setUseCaches(false);
        try (var own = connection.getInputStream(); var jdk = Object.class.getResourceAsStream("Object.class")) {
            WarmUp.use(own.readAllBytes(), jdk.readAllBytes());
        }
    }
}
