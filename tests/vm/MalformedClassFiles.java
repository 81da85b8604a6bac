// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Show.attempt;
import static support.Show.line;

import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import support.Assembler;
import support.Loader;

/** Damaged bytes get a ClassFormatError. */
public class MalformedClassFiles {
    public static void main(String[] args) {
        byte[] good = Assembler.assembleOne("main | ldc 'text | areturn | field static f I 1");
        define("intact", good);
        define("magic", changed(good, 0, 0));
        define("version 62", changed(good, 7, 62));
        define("version 44", changed(good, 7, 44));
        define("minor version", changed(good, 5, 1));
        define("preview", changed(changed(good, 4, 255), 5, 255));
        define("empty constant pool", changed(good, 9, 0));
        define("huge constant pool", changed(good, 8, 255));
        define("unknown tag", changed(good, 10, 2));
        define("zero in a name", changed(good, 13, 0));
        define("bad UTF-8", changed(good, 13, 0xf8));
        define("trailing byte", Arrays.copyOf(good, good.length + 1));
        Set<String> errors = new TreeSet<>();
        for (int length = 0; length < good.length; length++) {
            try {
                errors.add(new Loader("").define(null, Arrays.copyOf(good, length)).getName());
            } catch (LinkageError thrown) {
                errors.add(thrown.getClass().getName());
            }
        }
        line("truncated", errors);
        attempt("wrong name", () -> new Loader("").define("Other", good));
    }

    static byte[] changed(byte[] bytes, int index, int value) {
        byte[] copy = bytes.clone();
        copy[index] = (byte) value;
        return copy;
    }

    static void define(String label, byte[] bytes) {
        attempt(label, () -> new Loader("").define(null, bytes));
    }
}
