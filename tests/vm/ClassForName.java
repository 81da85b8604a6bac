import static support.Show.attempt;
import static support.Show.line;

/** Names of arrays, primitives and nonsense, and the built-in loaders. */
public class ClassForName {
    public static void main(String[] args) {
        for (String name : new String[] {"java.lang.String", "java/lang/String", "int", "I", "[I",
            "[[Ljava.lang.String;", "[V",
            "[", "", "Ljava.lang.String;", "[Ljava.lang.String", "[LMissing;", "java.util.Map$Entry",
            "java.util.Map.Entry",
            "java.lang.String\0", "classforname", "[".repeat(256) + "I"}) {
            attempt(name.replace('\0', '0'), () -> Class.forName(name));
        }
        attempt("an app class from the boot loader", () -> Class.forName("ClassForName", false, null));
        for (Class<?> type : new Class<?>[] {int.class, String[].class, java.sql.Date.class, ClassForName[].class}) {
            line(type, type.getClassLoader() == null ? null : type.getClassLoader().getName(), type.getPackageName());
        }
        line(Thread.currentThread().getContextClassLoader() == ClassLoader.getSystemClassLoader(),
            ClassForName.class.getProtectionDomain().getCodeSource().getLocation().getProtocol(),
            String.class.getProtectionDomain().getCodeSource(), String.class.getPackage(), String.class.getSigners(),
            Object.class.getResource("Object.class"));
    }
}
