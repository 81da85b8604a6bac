import java.lang.reflect.Field;
import java.util.List;
import org.mozilla.javascript.tools.shell.Main;

/** Rhino's shell for nailgun. By itself it would keep the files of all its earlier runs, and run them again each time. */
public class RhinoNail {
    public static void main(String[] arguments) throws ReflectiveOperationException {
        Field files = Main.class.getDeclaredField("fileList");
        files.setAccessible(true);
        ((List<?>) files.get(null)).clear();
        Main.main(arguments);
    }
}
