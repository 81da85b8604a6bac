import java.io.*;
import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.*;

/** Files, streams, readers, buffers and archives. */
final class Storage {
    private Storage() {}

    static void run() throws Exception {
        Path folder = Files.createTempDirectory("storage");
        try {
            Path text = Files.createDirectories(folder.resolve("a/b")).resolve("text.txt");
            write(text);
            read(text);
            paths(text);
            temporaries(folder);
            binary(folder.resolve("data.bin"));
            archive(folder.resolve("archive.jar"), Files.readAllBytes(text));
            LibraryTraining.fail(() -> Files.readString(folder.resolve("none")),
                    () -> new FileReader(folder.resolve("none").toFile()).close());
        } finally {
            remove(folder);
        }
        buffers(ByteBuffer.allocate(2048));
        buffers(ByteBuffer.allocateDirect(2048).order(ByteOrder.LITTLE_ENDIAN));
    }

    static void remove(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) Files.delete(path);
        }
    }

    private static void write(Path path) throws IOException {
        for (Writer target : List.of(new StringWriter(), Files.newBufferedWriter(path),
                new OutputStreamWriter(new ByteArrayOutputStream(), StandardCharsets.US_ASCII),
                new BufferedWriter(new FileWriter(path.toFile(), StandardCharsets.UTF_8)))) {
            try (PrintWriter writer = new PrintWriter(target)) {
                for (Data.Item item : Data.ITEMS.subList(0, 60)) {
                    writer.print(item.id());
                    writer.append(' ').print(item.weight());
                    writer.println(item.id() % 20 == 0 ? " \u20ac" : " " + item.name());
                }
                writer.flush();
            }
        }
    }

    private static void read(Path path) throws IOException {
        try (Scanner scanner = new Scanner(new FileInputStream(path.toFile()))) {
            while (scanner.hasNextInt()) {
                LibraryTraining.use(scanner.nextInt(), scanner.nextDouble(), scanner.hasNext(), scanner.next());
                if (scanner.hasNextLine()) scanner.nextLine();
            }
        }
        byte[] bytes = Files.readAllBytes(path);
        for (Reader source : List.of(new FileReader(path.toFile()), new StringReader(Files.readString(path)),
                new InputStreamReader(new ByteArrayInputStream(bytes), StandardCharsets.US_ASCII))) {
            try (BufferedReader reader = new BufferedReader(source)) {
                while (reader.read() >= 0) reader.readLine();
            }
        }
        try (InputStream stream = new BufferedInputStream(Files.newInputStream(path)); var lines = Files.lines(path)) {
            for (int i = 0; i < 100; i++) stream.read();
            LibraryTraining.use(stream.readNBytes(9), stream.readAllBytes(), lines.toList(), Files.readAllLines(path));
        }
        var tokens = new StreamTokenizer(new InputStreamReader(new ByteArrayInputStream(bytes)));
        while (tokens.nextToken() != StreamTokenizer.TT_EOF) LibraryTraining.use(tokens.nval);
        Properties properties = new Properties();
        properties.load(new ByteArrayInputStream(bytes));
        for (String name : properties.stringPropertyNames()) {
            LibraryTraining.use(properties.getProperty(name), System.getProperty(name), System.getenv(name));
        }
    }

    private static void paths(Path path) throws IOException {
        File file = new File(path.getParent().toString(), path.getFileName().toString());
        Path copy = Files.copy(path, path.resolveSibling("copy"), StandardCopyOption.REPLACE_EXISTING);
        LibraryTraining.use(Files.exists(path), Files.isRegularFile(path), Files.size(path), path.toRealPath(),
                Path.of("a", "..", "b").toAbsolutePath().normalize(), path.getRoot().relativize(path), path.toUri(),
                Files.writeString(copy, "text", StandardOpenOption.APPEND), Files.getLastModifiedTime(copy),
                file.exists(), file.getName(), file.getCanonicalPath(), file.getParentFile().listFiles(), file.toURI());
    }

    private static void temporaries(Path folder) throws IOException {
        Path first = Files.write(Files.createTempFile(folder, "first", ".txt"), Data.WORDS);
        File second = File.createTempFile("second", ".txt", folder.toFile());
        Path moved = Files.move(first, folder.resolve("moved"));
        try (Stream<Path> entries = Files.list(folder)) {
            LibraryTraining.use(entries.filter(Files::isDirectory).count(), second.length(), second.delete(),
                    Files.deleteIfExists(moved), Files.deleteIfExists(first), Files.notExists(first));
        }
    }

    private static void binary(Path path) throws Exception {
        try (var output = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(path.toFile())))) {
            for (Data.Item item : Data.ITEMS) {
                output.writeInt(item.id());
                output.writeUTF(item.name());
                output.writeLong(item.stock());
                output.writeDouble(item.weight());
                output.writeShort(1);
                output.writeByte(1);
            }
        }
        try (var input = new DataInputStream(new ByteArrayInputStream(Files.readAllBytes(path)));
                var channel = FileChannel.open(path); var file = new RandomAccessFile(path.toFile(), "r")) {
            while (input.available() > 0) {
                LibraryTraining.use(input.readInt(), input.readUTF(), input.readLong(), input.readDouble(),
                        input.readShort(), input.readByte());
            }
            for (ByteBuffer buffer = ByteBuffer.allocate(512); channel.read(buffer) > 0;) buffer.clear();
            file.seek(4);
            file.readFully(new byte[8]);
        }
        var bytes = new ByteArrayOutputStream();
        try (var output = new ObjectOutputStream(bytes)) {
            output.writeObject(new HashMap<>(Map.of(1, new ArrayList<>(Data.WORDS.subList(0, 9)), 2L, new int[3])));
        }
        LibraryTraining.use(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject());
    }

    private static void archive(Path path, byte[] contents) throws IOException {
        try (var zip = new ZipOutputStream(Files.newOutputStream(path))) {
            for (int i = 0; i < 20; i++) {
                zip.putNextEntry(new ZipEntry("folder/" + i));
                zip.write(contents);
            }
        }
        try (var jar = new JarFile(path.toFile()); var zip = new ZipInputStream(Files.newInputStream(path))) {
            for (ZipEntry entry; (entry = zip.getNextEntry()) != null;) {
                try (InputStream stream = jar.getInputStream(jar.getEntry(entry.getName()))) {
                    stream.transferTo(new ByteArrayOutputStream());
                }
            }
        }
        var packed = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(packed)) {
            gzip.write(contents);
        }
        LibraryTraining.use(new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray())).readAllBytes());
    }

    private static void buffers(ByteBuffer buffer) {
        byte[] some = new byte[9];
        while (buffer.remaining() > 40) {
            buffer.put((byte) 1).putShort((short) 2).putInt(3).putLong(4).putDouble(5).put(some);
        }
        for (buffer.flip(); buffer.hasRemaining();) {
            LibraryTraining.use(buffer.get(), buffer.getShort(), buffer.getInt(), buffer.getLong(), buffer.getDouble(),
                    buffer.get(some), buffer.getInt(0), buffer.get(0), buffer.slice(), buffer.duplicate());
        }
        buffer.compact();
    }
}
