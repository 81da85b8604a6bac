import static support.Show.line;

/** Elements start at zero, keep their width and sign, and are cloned. */
public class ArraysOfEveryType {
    public static void main(String[] args) {
        boolean[] booleans = {true, false, true};
        byte[] bytes = {-128, 127, 0, -1, 5};
        char[] chars = {'a', '\uffff', 0};
        short[] shorts = {-32768, 32767, -1};
        int[] ints = {Integer.MIN_VALUE, 0, 7};
        long[] longs = {Long.MIN_VALUE, -1, 1L << 32};
        float[] floats = {-0f, Float.NaN, 1.5f};
        double[] doubles = {-0.0, Double.MAX_VALUE, 1.5};
        booleans[1] ^= true;
        bytes[1]++;
        chars[2]--;
        shorts[1]++;
        ints[0]--;
        longs[1] >>>= 1;
        floats[2] *= 3;
        doubles[2] /= 4;
        line(booleans.clone(), bytes.clone(), shorts.clone(), ints.clone(), longs.clone(), floats.clone(),
            doubles.clone());
        line(bytes[0] + 0, chars[1] + 0, chars.clone()[2] + 0, shorts[0] + 0, chars.length);
        line(new boolean[1], new byte[1], new short[1], new int[0], new long[2], new float[1], new double[1],
            new String[2]);
        String[] strings = {"a", null};
        line(strings.clone(), strings.clone() != strings, strings.clone().getClass(), strings.equals(strings.clone()));
    }
}
