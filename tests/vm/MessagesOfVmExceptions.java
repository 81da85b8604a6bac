import static support.Show.explain;
import static support.Show.line;

/** Programs print these messages, so they read as HotSpot's do. */
public class MessagesOfVmExceptions {
    static class Own {}

    public static void main(String[] args) {
        Object text = "text", own = new Own(), array = new int[0];
        explain("cast in one module", () -> line((Integer) text));
        explain("cast across loaders", () -> line((String) own));
        explain("cast in one loader", () -> line((MessagesOfVmExceptions) own));
        explain("cast of an array", () -> line((Object) (String[]) array));
        explain("notify", () -> own.notify());
        explain("wait", () -> own.wait(-1));
        explain("sleep", () -> Thread.sleep(-1));
        explain("forName", () -> Class.forName("no.such.Thing"));
        explain("copy past the end", () -> System.arraycopy(new int[3], 2, new int[3], 0, 2));
        explain("copy into too little", () -> System.arraycopy(new Object[3], 0, new Object[1], 0, 2));
        explain("copy from before the start", () -> System.arraycopy(new byte[3], -1, new byte[3], 0, 2));
        explain("copy a negative length", () -> System.arraycopy(new char[3], 0, new char[3], 0, -2));
        explain("copy between types", () -> System.arraycopy(new int[3], 0, new long[3], 0, 2));
        explain("invoke with too much", () -> Object.class.getMethod("hashCode").invoke(own, 1));
        explain("invoke with a misfit", () -> String.class.getMethod("charAt", int.class).invoke(text, "x"));
        explain("invoke on a stranger", () -> String.class.getMethod("length").invoke(own));
        explain("interrupted sleep", () -> {
            Thread.currentThread().interrupt();
            Thread.sleep(1000);
        });
    }
}
