import static support.Show.attempt;
import static support.Show.line;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Objects;

/** Generated methods, components and compact constructors. */
public class Records {
    @Retention(RetentionPolicy.RUNTIME) @interface Unit { String value(); }

    record Nothing() {}
    record Everything(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text) {}

    record Range<T extends Comparable<T>>(@Unit("low") T low, List<T> others) {
        Range {
            Objects.requireNonNull(low);
        }
    }

    static Everything make(double d) {
        return new Everything(true, (byte) 1, 'c', (short) 2, 3, 4, Float.NaN, d, null);
    }

    public static void main(String[] args) throws Throwable {
        line(new Nothing(), new Nothing().equals(new Nothing()), new Nothing().hashCode(),
            Nothing.class.getRecordComponents());
        line(make(0), make(0).hashCode(), make(0).equals(make(0)), make(0).equals(make(-0.0)), make(0).equals(null));
        for (RecordComponent component : Range.class.getRecordComponents()) {
            line(component, component.getGenericType(), component.getAnnotations(), component.getAnnotatedType(),
                component.getAccessor().invoke(new Range<>("a", List.of("b"))));
        }
        attempt("compact constructor", () -> new Range<String>(null, null));
        Field field = Everything.class.getDeclaredField("i");
        field.setAccessible(true);
        attempt("writing a component", () -> field.setInt(make(0), 1));
        line((Object) String.class.getRecordComponents());
    }
}
