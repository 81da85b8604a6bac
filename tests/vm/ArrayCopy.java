import static support.Show.line;

/** System.arraycopy with overlap, wrong types and bad ranges. */
public class ArrayCopy {
    public static void main(String[] args) {
        int[] ints = {0, 1, 2, 3, 4, 5, 6};
        System.arraycopy(ints, 0, ints, 2, 4);
        System.arraycopy(ints, 3, ints, 1, 4);
        Object[] objects = {"a", "b", 3, "d"};
        System.arraycopy(objects, 0, objects, 1, 3);
        line(ints, objects);
        String[] strings = new String[4];
        copy(objects, 0, strings, 0, 4);
        line(strings, "keeps what came before the misfit");
        copy(ints, 7, ints, 7, 0);
        copy(ints, 8, ints, 0, 0);
        copy(ints, -1, ints, 0, 1);
        copy(ints, 0, ints, 0, -1);
        copy(ints, 1, ints, 1, Integer.MAX_VALUE);
        copy(ints, 0, new long[7], 0, 0);
        copy(ints, 0, objects, 0, 1);
        copy("text", 0, ints, 0, 1);
        copy(null, 0, ints, 0, 0);
        copy(ints, 0, null, 0, 0);
        copy(new Integer[2], 0, strings, 0, 2);
        copy(new int[][] {ints}, 0, new Cloneable[1], 0, 1);
    }

    static void copy(Object from, int fromIndex, Object to, int toIndex, int length) {
        try {
            System.arraycopy(from, fromIndex, to, toIndex, length);
            line("copied");
        } catch (RuntimeException thrown) {
            line(thrown.getClass());
        }
    }
}
