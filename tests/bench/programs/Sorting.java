import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** The library's sorts, of primitives and of objects with a comparator. */
public class Sorting {
    static long sortSome(Random random) {
        int[] numbers = new int[150_000];
        for (int i = 0; i < numbers.length; i++) numbers[i] = random.nextInt();
        List<long[]> rows = new ArrayList<>();
        for (int i = 0; i < 40_000; i++) rows.add(new long[] {numbers[i] % 1000, i});
        Arrays.sort(numbers);
        rows.sort(Comparator.comparingLong(row -> row[0]));
        return Arrays.hashCode(numbers) + rows.get(rows.size() / 2)[1];
    }

    public static void main(String[] args) {
        Random random = new Random(5);
        long digest = 0;
        for (int round = Scale.of(args, 40); round > 0; round--) digest = digest * 31 + sortSome(random);
        System.out.println(digest);
    }
}
