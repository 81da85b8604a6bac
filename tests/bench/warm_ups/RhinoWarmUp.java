import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.mozilla.javascript.Context;
import org.mozilla.javascript.tools.shell.Global;
import org.mozilla.javascript.tools.shell.Main;

/** For `roe install --warm-up RhinoWarmUp.run`: runs a sample script, and leaves the shell a global scope that is new. */
public class RhinoWarmUp {
    public static void run() throws Exception {
        Path script = Samples.unpack("inventory.js");
        for (int round = 0; round < 100; round++) {
            Main.shellContextFactory.call(context -> runScript(context, script));
        }
        Main.getGlobal().init(Main.shellContextFactory);
    }

    private static Object runScript(Context context, Path script) {
        try {
            return context.evaluateString(new Global(context), Files.readString(script), script.toString(), 1, null);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
