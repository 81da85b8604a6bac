import static java.nio.charset.StandardCharsets.UTF_8;
import static support.Show.explain;
import static support.Show.line;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FileReader;
import java.io.PrintWriter;
import java.io.RandomAccessFile;

/** java.io on files in the current folder. */
public class FilesAndStreams {
    public static void main(String[] args) throws Throwable {
        File folder = new File("dossier é/inner"), file = new File(folder, "notes.txt");
        line(folder.mkdirs(), file.exists(), file.createNewFile(), file.createNewFile());
        try (PrintWriter out = new PrintWriter(file, UTF_8)) {
            out.print("first\r\nsécond\n");
        }
        try (RandomAccessFile random = new RandomAccessFile(file, "rw")) {
            random.seek(random.length());
            random.writeBytes("third");
            random.getFD().sync();
        }
        try (BufferedReader in = new BufferedReader(new FileReader(file, UTF_8))) {
            line(in.lines().toList(), file.length());
        }
        line(file.setLastModified(86_400_000), file.lastModified(), file.renameTo(new File(folder, "moved")),
            folder.list(), folder.delete());
        line(new File("a/../b").getCanonicalPath().equals(System.getProperty("user.dir") + "/b"));
        explain("missing", () -> new FileInputStream("missing"));
        explain("a folder", () -> new FileOutputStream(folder));
        File temporary = File.createTempFile("roe", null);
        line(temporary.isFile(), temporary.delete());
    }
}
