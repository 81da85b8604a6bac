package android.util;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;

/** A map whose entries are numbered: in the order of their keys' hash codes, and then in that of their arrival. */
public final class ArrayMap<K, V> extends AbstractMap<K, V> {
    private final SparseArray<Entry<K, V>> entries;

    public ArrayMap() {
        this(0);
    }

    public ArrayMap(int capacity) {
        entries = new SparseArray<>(capacity);
    }

    public ArrayMap(ArrayMap<K, V> other) {
        this(0);
        if (other != null) putAll(other);
    }

    /** If it is absent, the complement of where it would go. */
    public int indexOfKey(Object key) {
        int hash = Objects.hashCode(key);
        int index = entries.indexOfKey(hash);
        if (index < 0) return index;
        while (index > 0 && entries.keyAt(index - 1) == hash) index--;
        for (; index < size() && entries.keyAt(index) == hash; index++) {
            if (Objects.equals(key, keyAt(index))) return index;
        }
        return ~index;
    }

    public int indexOfValue(Object value) {
        for (int i = 0; i < size(); i++) {
            if (Objects.equals(value, valueAt(i))) return i;
        }
        return -1;
    }

    public K keyAt(int index) {
        return entries.valueAt(index).getKey();
    }

    public V valueAt(int index) {
        return entries.valueAt(index).getValue();
    }

    public V setValueAt(int index, V value) {
        return entries.valueAt(index).setValue(value);
    }

    public V removeAt(int index) {
        V value = valueAt(index);
        entries.removeAt(index);
        return value;
    }

    /** It grows as it needs to. */
    public void ensureCapacity(int capacity) {}

    public void putAll(ArrayMap<? extends K, ? extends V> other) {
        putAll((Map<? extends K, ? extends V>) other);
    }

    public boolean containsAll(Collection<?> keys) {
        return keySet().containsAll(keys);
    }

    public boolean removeAll(Collection<?> keys) {
        return keySet().removeAll(keys);
    }

    public boolean retainAll(Collection<?> keys) {
        return keySet().retainAll(keys);
    }

    @Override
    public int size() {
        return entries.size();
    }

    @Override
    public boolean containsKey(Object key) {
        return indexOfKey(key) >= 0;
    }

    @Override
    public V get(Object key) {
        int index = indexOfKey(key);
        return index < 0 ? null : valueAt(index);
    }

    @Override
    public V put(K key, V value) {
        int index = indexOfKey(key);
        if (index >= 0) return setValueAt(index, value);
        entries.insertAt(~index, Objects.hashCode(key), new SimpleEntry<>(key, value));
        return null;
    }

    @Override
    public V remove(Object key) {
        int index = indexOfKey(key);
        return index < 0 ? null : removeAt(index);
    }

    @Override
    public void clear() {
        entries.clear();
    }

    @Override
    public Set<Entry<K, V>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return entries.size();
            }

            @Override
            public Iterator<Entry<K, V>> iterator() {
                return new Cursor();
            }
        };
    }

    private final class Cursor implements Iterator<Entry<K, V>> {
        private int next;
        private boolean mayRemove;

        @Override
        public boolean hasNext() {
            return next < size();
        }

        @Override
        public Entry<K, V> next() {
            if (!hasNext()) throw new NoSuchElementException();
            mayRemove = true;
            return entries.valueAt(next++);
        }

        @Override
        public void remove() {
            if (!mayRemove) throw new IllegalStateException();
            mayRemove = false;
            removeAt(--next);
        }
    }
}
