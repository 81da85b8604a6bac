import static support.Show.attempt;
import static support.Show.line;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Everyday use of collections, streams and formatting. */
public class StreamsAndCollections {
    record Word(String text, int length) {}

    public static void main(String[] args) {
        List<Word> words = Stream.of("the quick brown fox jumps over the lazy dog".split(" "))
            .map(text -> new Word(text, text.length())).toList();
        line(words.stream().collect(Collectors.groupingBy(Word::length, TreeMap::new,
            Collectors.mapping(Word::text, Collectors.joining("/")))));
        line(words.stream().distinct().sorted(Comparator.comparing(Word::length).reversed().thenComparing(Word::text))
            .limit(2).toList());
        line(words.stream().flatMapToInt(word -> word.text.chars()).summaryStatistics());
        Map<String, Integer> colliding = new HashMap<>();
        for (int i = 0; i < 16; i++) {
            colliding.put(Integer.toBinaryString(16 + i).replace("0", "Aa").replace("1", "BB"), i);
        }
        line(colliding.values(), new PriorityQueue<>(List.of(5, 1, 4, 2)), BitSet.valueOf(new long[] {0x51}));
        int[] numbers = new Random(3).ints(500, 0, 1000).sorted().toArray();
        line(Arrays.hashCode(numbers), Arrays.binarySearch(numbers, 500), new SplittableRandom(1).nextDouble());
        line(String.format("%,d %08.3f %-5s| %x %e %b", 1234567, Math.PI, "ab", -1L, 1e-5, null));
        attempt("changed while iterating", () -> colliding.keySet().forEach(colliding::remove));
    }
}
