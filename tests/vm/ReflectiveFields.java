import static support.Show.attempt;
import static support.Show.line;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;

/** Fields are read and written with widening, and finals are guarded. */
public class ReflectiveFields {
    static class Holder {
        static long shared = 5;
        static final Object CONSTANT = "constant";
        byte narrow = -1;
        volatile double real;
        final int fixed = "1".length();
        CharSequence text;

        static { line("initialised"); }
    }

    static Field field(String name) throws NoSuchFieldException {
        return Holder.class.getDeclaredField(name);
    }

    public static void main(String[] args) throws Throwable {
        Field shared = field("shared"), fixed = field("fixed"), constant = field("CONSTANT");
        line("found");
        shared.setInt(null, shared.getLong(null) == 5 ? -6 : 0);
        Holder holder = new Holder();
        field("real").set(holder, 'a');
        field("text").set(holder, new StringBuilder("built"));
        line(Holder.shared, holder.real, holder.text, field("narrow").get(holder), field("narrow").getFloat(holder));
        attempt("narrowing", () -> shared.getInt(null));
        attempt("a misfit", () -> field("text").set(holder, 1));
        attempt("a stranger", () -> field("text").get("stranger"));
        attempt("a final", () -> fixed.setInt(holder, 2));
        AccessibleObject.setAccessible(new Field[] {fixed, constant}, true);
        fixed.setInt(holder, 3);
        line(holder.fixed);
        attempt("a static final", () -> constant.set(null, "changed"));
    }
}
