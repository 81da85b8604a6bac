import static support.Show.line;

/** A value on the operand stack is not changed by a later store to the local it came from. */
public class EvaluationOrder {
    static int counter;
    long field = 5;

    public static void main(String[] args) {
        int i = 1;
        line(i + (i = 10) + i, i++ + i++, i-- - --i, i);
        i = i++;
        i += i += 3;
        line(i, i * (i > 0 ? i = 2 : 3) + i);
        int[] array = {0, 1, 2, 3};
        array[i] = i = 0;
        array[i++] += array[i++] + 10;
        line(array, i);
        int[] old = array;
        array[(array = new int[4]).length - 1] = 9;
        line(old, array);
        long wide = 3;
        long[] wides = {1, 2};
        line(wide + (wide = 100) + wide++, wides[0]++ + ++wides[0], wides[1] = wide = 8, wides);
        EvaluationOrder object = new EvaluationOrder();
        line(object.field++ + (object.field *= 2), object.field, next() - next() * next(), counter + next() + counter);
        int a = 1, b = 2;
        a = b + (b = a) * 0;
        byte narrow = 127;
        narrow += 1.5;
        narrow >>>= 1;
        line(a, b, narrow);
    }

    static int next() {
        return ++counter;
    }
}
