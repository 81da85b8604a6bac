import static support.Show.line;

import java.io.Serializable;
import java.lang.reflect.Field;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Generic types of classes, fields, methods and records. */
public class GenericSignatures {
    abstract static class Sample<K extends Comparable<? super K> & Serializable, V> extends AbstractMap<K, List<V[]>> {
        Map<? extends K, ? super int[]> field;
        Sample<String, ?>.Inner<V> inner;

        class Inner<T> {}

        <T extends Number> Sample(T value) {}
        abstract <E extends Exception> V[] method(List<? extends E> list, K key) throws E;
    }

    public static void main(String[] args) throws Throwable {
        line(Sample.class.toGenericString(), Sample.class.getGenericSuperclass(),
            Sample.class.getTypeParameters()[0].getBounds());
        for (Field field : Sample.class.getDeclaredFields()) line(field.toGenericString());
        line(Sample.class.getDeclaredMethods()[0].toGenericString(),
            Sample.class.getDeclaredConstructors()[0].toGenericString());
        line(new ArrayList<Set<Long>>() {}.getClass().getGenericSuperclass(), String.class.getGenericInterfaces());
        line(Collections.class.getMethod("max", Collection.class).toGenericString());
    }
}
