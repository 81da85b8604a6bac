// run: --allow-all

import static support.Show.attempt;
import static support.Show.line;

import java.io.File;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A child process gets input, an environment and a folder, and gives output and a status. */
public class ChildProcesses {
    public static void main(String[] args) throws Throwable {
        Files.createDirectory(Path.of("inner"));
        ProcessBuilder builder = new ProcessBuilder("sh", "-c", "read word; echo $word $EXTRA ${PWD##*/}; exit 3")
            .directory(new File("inner"));
        builder.environment().put("EXTRA", "extra");
        Process process = builder.start();
        try (OutputStream input = process.getOutputStream()) {
            input.write("given\n".getBytes());
        }
        line(process.inputReader().readLine(), process.waitFor());
        attempt("missing", () -> new ProcessBuilder("./no-such-program").start());
    }
}
