package android.util;

import java.util.Arrays;
import java.util.Objects;
import java.util.StringJoiner;

/** A map from ints, whose entries are numbered in the order of their keys. */
public class SparseArray<E> implements Cloneable {
    private int[] keys;
    private Object[] values;
    private int size;

    public SparseArray() {
        this(0);
    }

    public SparseArray(int capacity) {
        keys = new int[capacity];
        values = new Object[capacity];
    }

    public int size() {
        return size;
    }

    /** If it is absent, the complement of where it would go. */
    public int indexOfKey(int key) {
        return Arrays.binarySearch(keys, 0, size, key);
    }

    /** By identity. */
    public int indexOfValue(E value) {
        for (int i = 0; i < size; i++) {
            if (values[i] == value) return i;
        }
        return -1;
    }

    public boolean contains(int key) {
        return indexOfKey(key) >= 0;
    }

    public int keyAt(int index) {
        return keys[checked(index)];
    }

    @SuppressWarnings("unchecked")
    public E valueAt(int index) {
        return (E) values[checked(index)];
    }

    public void setValueAt(int index, E value) {
        values[checked(index)] = value;
    }

    public E get(int key) {
        return get(key, null);
    }

    public E get(int key, E otherwise) {
        int index = indexOfKey(key);
        return index < 0 ? otherwise : valueAt(index);
    }

    public void put(int key, E value) {
        int index = indexOfKey(key);
        if (index >= 0) {
            values[index] = value;
        } else {
            insertAt(~index, key, value);
        }
    }

    public void set(int key, E value) {
        put(key, value);
    }

    public void append(int key, E value) {
        put(key, value);
    }

    public void delete(int key) {
        int index = indexOfKey(key);
        if (index >= 0) removeAt(index);
    }

    public void remove(int key) {
        delete(key);
    }

    public void removeAt(int index) {
        removeAtRange(checked(index), 1);
    }

    public void removeAtRange(int index, int count) {
        int end = (int) Math.min(size, (long) index + count);
        if (end <= index) return;
        System.arraycopy(keys, end, keys, index, size - end);
        System.arraycopy(values, end, values, index, size - end);
        Arrays.fill(values, size - (end - index), size, null);
        size -= end - index;
    }

    public void clear() {
        removeAtRange(0, size);
    }

    public boolean contentEquals(SparseArray<?> other) {
        return other != null
                && Arrays.equals(keys, 0, size, other.keys, 0, other.size)
                && Arrays.equals(values, 0, size, other.values, 0, other.size);
    }

    public int contentHashCode() {
        int hash = 0;
        for (int i = 0; i < size; i++) hash = 31 * (31 * hash + keys[i]) + Objects.hashCode(values[i]);
        return hash;
    }

    @Override
    @SuppressWarnings("unchecked")
    public SparseArray<E> clone() {
        try {
            SparseArray<E> copy = (SparseArray<E>) super.clone();
            copy.keys = keys.clone();
            copy.values = values.clone();
            return copy;
        } catch (CloneNotSupportedException impossible) {
            throw new AssertionError(impossible);
        }
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", "{", "}");
        for (int i = 0; i < size; i++) text.add(keys[i] + "=" + (values[i] == this ? "(this Map)" : values[i]));
        return text.toString();
    }

    /** The keys must stay in order, but may repeat. */
    void insertAt(int index, int key, E value) {
        if (size == keys.length) {
            keys = Arrays.copyOf(keys, size * 2 + 4);
            values = Arrays.copyOf(values, keys.length);
        }
        System.arraycopy(keys, index, keys, index + 1, size - index);
        System.arraycopy(values, index, values, index + 1, size - index);
        keys[index] = key;
        values[index] = value;
        size++;
    }

    private int checked(int index) {
        if (index >= size) throw new ArrayIndexOutOfBoundsException(index);
        return index;
    }
}
