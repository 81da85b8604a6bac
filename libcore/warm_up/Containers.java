import static java.util.stream.Collectors.*;

import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.*;

/** Collections and streams. The library's own lambdas are linked here once and for all. */
final class Containers {
    private static final List<String> WORDS = List.of("pear", "fig", "apple", "fig", "plum");

    static void run() {
        collections();
        comparators();
        streams();
        collectors();
        numberStreams();
    }

    private static void collections() {
        for (Collection<String> collection : List.of(new ArrayList<String>(), new LinkedList<String>(),
                new ArrayDeque<String>(), new PriorityQueue<String>(),
                new HashSet<String>(), new LinkedHashSet<String>(),
                new TreeSet<String>(), new Stack<String>(), new CopyOnWriteArrayList<String>())) {
            collection.addAll(WORDS);
            collection.removeIf(String::isEmpty);
            collection.forEach(WarmUp::use);
            WarmUp.use(collection.toString(), collection.toArray(String[]::new), collection.stream().toList(),
                    Collections.max(collection), Collections.unmodifiableCollection(collection).iterator());
        }
        for (Map<String, Integer> map : List.of(new HashMap<String, Integer>(), new LinkedHashMap<String, Integer>(),
                new TreeMap<String, Integer>(), new ConcurrentHashMap<String, Integer>(),
                new Hashtable<String, Integer>())) {
            for (String word : WORDS) map.merge(word, 1, Integer::sum);
            map.computeIfAbsent("lime", String::length);
            map.forEach(WarmUp::use);
            WarmUp.use(map.toString(), map.keySet().stream().toList(), map.values().stream().toList(), Map.copyOf(map),
                    map.entrySet().stream().sorted(Map.Entry.comparingByValue()).toList(),
                    map.entrySet().stream().sorted(Map.Entry.comparingByKey()).toList());
        }
        int[] numbers = {3, 1, 2};
        Arrays.sort(numbers);
        BitSet bits = new BitSet();
        bits.set(3);
        WarmUp.use(Arrays.toString(numbers), Arrays.deepToString(new int[][] {numbers}), Arrays.asList(1, 2).toString(),
                Set.of(1, 2, 3).toString(), Map.of(1, 2).toString(), Map.entry(1, 2), WORDS.subList(0, 1),
                bits.toString());
    }

    private static void comparators() {
        List<String> words = new ArrayList<>(WORDS);
        Collections.sort(words);
        Collections.reverse(words);
        Comparator<String> byLength = Comparator.comparingInt(String::length);
        for (Comparator<String> order : List.of(byLength.reversed(), byLength.thenComparing(Comparator.naturalOrder()),
                Comparator.comparing(String::trim), Comparator.comparing(String::trim, Comparator.reverseOrder()),
                Comparator.comparingLong(String::length), Comparator.comparingDouble(String::length))) {
            words.sort(order);
        }
        WarmUp.use(Map.Entry.comparingByValue(byLength), Map.Entry.comparingByKey(byLength),
                Function.identity().andThen(Function.identity()).compose(Function.identity()).apply(""),
                Predicate.not(String::isEmpty).and(String::isBlank).or(String::isBlank).test(""));
    }

    private static void streams() {
        WORDS.stream().filter(Objects::nonNull).map(String::trim).distinct().sorted().skip(1).limit(2).peek(WarmUp::use)
                .forEach(WarmUp::use);
        WarmUp.use(WORDS.stream().anyMatch(String::isEmpty), WORDS.stream().allMatch(String::isEmpty),
                WORDS.stream().findFirst().map(String::trim).orElse(""), WORDS.stream().findAny(),
                WORDS.stream().filter(String::isEmpty).count(), WORDS.stream().reduce("", String::concat),
                WORDS.stream().max(Comparator.naturalOrder()), WORDS.stream().min(Comparator.naturalOrder()),
                WORDS.stream().flatMap(Stream::of).toArray(), Arrays.stream(new String[1]).toArray(String[]::new),
                Stream.iterate(1, n -> n + 1).takeWhile(n -> n < 3).toList(),
                Stream.generate(Object::new).limit(1).toList(),
                Stream.concat(WORDS.stream(), Stream.empty()).iterator().next());
    }

    private static void collectors() {
        for (Collector<? super String, ?, ?> collector : List.<Collector<? super String, ?, ?>>of(toList(), toSet(),
                toUnmodifiableList(), toUnmodifiableSet(), toCollection(TreeSet::new), joining(), joining(", "),
                counting(),
                groupingBy(String::length), groupingBy(String::length, TreeMap::new, mapping(String::trim, toList())),
                partitioningBy(String::isEmpty), toMap(Function.identity(), String::length, Integer::sum),
                toMap(word -> new Object(), String::length), summingInt(String::length), summingLong(String::length),
                summingDouble(String::length), averagingInt(String::length), averagingDouble(String::length),
                summarizingInt(String::length), reducing("", String::concat), maxBy(Comparator.<String>naturalOrder()),
                collectingAndThen(toList(), List::size))) {
            WarmUp.use(WORDS.stream().collect(collector));
        }
    }

    private static IntStream ints() {
        return WORDS.stream().mapToInt(String::length);
    }

    private static LongStream longs() {
        return WORDS.stream().mapToLong(String::length);
    }

    private static DoubleStream doubles() {
        return WORDS.stream().mapToDouble(String::length);
    }

    private static void numberStreams() {
        IntStream.range(0, 3).filter(n -> n > 0).map(n -> n * n).forEach(WarmUp::use);
        WarmUp.use(ints().sum(), ints().max(), ints().min(), ints().average(), ints().summaryStatistics(),
                ints().sorted().toArray(), ints().boxed().toList(), ints().anyMatch(n -> n > 0), ints().findFirst(),
                ints().mapToObj(Integer::toString).toList(), ints().filter(n -> n > 0).count(),
                ints().asLongStream().sum(),
                Arrays.stream(new int[2]).sum(), IntStream.rangeClosed(1, 2).toArray(), "text".chars().sum(),
                longs().sum(), longs().max(), longs().average(), longs().toArray(), longs().boxed().toList(),
                LongStream.range(0, 2).filter(n -> n > 0).map(n -> n).sum(),
                doubles().sum(), doubles().max(), doubles().min(), doubles().average(), doubles().toArray());
    }
}
