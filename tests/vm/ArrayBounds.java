import static support.Show.line;

/** Reads and writes outside an array, and negative sizes, throw. */
public class ArrayBounds {
    public static void main(String[] args) {
        for (int index : new int[] {-1, 2, 3, Integer.MIN_VALUE, Integer.MAX_VALUE}) {
            for (int form = 0; form < 10; form++) {
                try {
                    access(form, index);
                } catch (RuntimeException thrown) {
                    line(form, thrown);
                }
            }
        }
    }

    static void access(int form, int index) {
        switch (form) {
            case 0 -> line((new byte[3])[index]);
            case 1 -> (new boolean[3])[index] = true;
            case 2 -> (new char[3])[index] = 'a';
            case 3 -> line((new short[3])[index]);
            case 4 -> (new int[3])[index]++;
            case 5 -> (new long[3])[index] = 1;
            case 6 -> line((new double[0])[index]);
            case 7 -> ((Object[]) new String[3])[index] = 1;
            case 8 -> line(new int[Math.min(index, 3)].length);
            default -> line(new Object[0][Math.min(index, 3)].length);
        }
    }
}
