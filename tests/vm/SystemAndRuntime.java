// options: -XX:ActiveProcessorCount=3 -Xmx64m

import static support.Show.attempt;
import static support.Show.line;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Scanner;

/** Standard properties, replaced streams, and what Runtime reports. */
public class SystemAndRuntime {
    public static void main(String[] args) throws Throwable {
        for (String key : List.of("java.version", "java.specification.version", "java.vm.specification.version",
                "java.class.version", "java.home", "os.name", "os.arch", "file.encoding", "native.encoding",
                "sun.jnu.encoding",
                "path.separator", "user.language", "user.name", "user.home", "sun.arch.data.model",
                "sun.java.command")) {
            line(key, System.getProperty(key));
        }
        for (String key : List.of("java.vm.name", "java.vm.version", "java.vm.vendor", "java.io.tmpdir",
            "java.library.path")) {
            line(key, System.getProperty(key) != null);
        }
        Runtime runtime = Runtime.getRuntime();
        line(Runtime.version(), runtime.availableProcessors(), runtime.freeMemory() <= runtime.totalMemory(),
            runtime.totalMemory() <= runtime.maxMemory(), runtime.maxMemory() > 56 << 20, System.getenv("TZ"),
            System.console());
        PrintStream original = System.out;
        ByteArrayOutputStream captured = new ByteArrayOutputStream();
        System.setOut(new PrintStream(captured, true));
        System.setIn(new ByteArrayInputStream("12 words".getBytes()));
        System.out.print(new Scanner(System.in).nextInt());
        System.setOut(original);
        line(captured, System.mapLibraryName("x"), ProcessHandle.current().pid() > 0);
        attempt("a missing library", () -> System.loadLibrary("no-such-library"));
    }
}
