import static support.Show.attempt;
import static support.Show.line;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;

/** java.lang.reflect.Array between every pair of element types. */
public class ReflectiveArrays {
    public static void main(String[] args) {
        Object[] values = {true, (byte) -1, 'a', (short) -2, 3, 4L, 5f, 6.0, "text", null};
        for (Class<?> type : new Class<?>[] {boolean.class, byte.class, char.class, short.class, int.class, long.class,
                float.class, double.class, Number.class}) {
            Object array = Array.newInstance(type, 1);
            List<Object> results = new ArrayList<>();
            for (Object value : values) {
                try {
                    Array.set(array, 0, value);
                    results.add(Array.get(array, 0));
                } catch (IllegalArgumentException thrown) {
                    results.add("-");
                }
            }
            line(type, results);
            attempt("  getLong", () -> Array.getLong(array, 0));
            attempt("  getChar", () -> (int) Array.getChar(array, 0));
            attempt("  setShort", () -> Array.setShort(array, 0, (short) 1));
        }
        line(Array.newInstance(int[].class, 2, 1), Array.getLength(new long[3]));
        attempt("void", () -> Array.newInstance(void.class, 1));
        attempt("negative", () -> Array.newInstance(int.class, 1, -1));
        attempt("no dimensions", () -> Array.newInstance(int.class, new int[0]));
        attempt("256 dimensions", () -> Array.newInstance(int[].class, new int[255]));
        attempt("not an array", () -> Array.getLength("text"));
        attempt("null", () -> Array.get(null, 0));
        attempt("out of bounds", () -> Array.getInt(new int[1], 1));
    }
}
