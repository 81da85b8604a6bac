import java.nio.file.Path;
import org.h2.tools.RunScript;

/** For `roe install --warm-up H2WarmUp.run`: runs a sample script on a database in memory, which is gone afterwards. */
public class H2WarmUp {
    public static void run() throws Exception {
        Path script = Samples.unpack("school.sql");
        for (int round = 0; round < 100; round++) {
            RunScript.main("-url", "jdbc:h2:mem:warm-up", "-script", script.toString(), "-showResults");
        }
    }
}
