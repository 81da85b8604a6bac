import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** The library's sorts, of primitives and of objects with a comparator. */
public class Sorting {
    public static void main(String[] args) {
        Random random = new Random(5);
        int[] numbers = new int[600_000];
        for (int i = 0; i < numbers.length; i++) numbers[i] = random.nextInt();
        List<long[]> rows = new ArrayList<>();
        for (int i = 0; i < 80_000; i++) rows.add(new long[] {numbers[i] % 1000, i});
        Arrays.sort(numbers);
        rows.sort(Comparator.comparingLong(row -> row[0]));
        System.out.println(Arrays.hashCode(numbers));
        System.out.println(rows.get(rows.size() / 2)[1]);
    }
}
