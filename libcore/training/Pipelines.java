import static java.util.stream.Collectors.*;

import java.util.*;
import java.util.function.*;
import java.util.stream.*;

/** Streams, collectors and comparators. */
final class Pipelines {
    private Pipelines() {}

    static void run() {
        for (int size : new int[] {3, 40, 200}) {
            objects(Data.ITEMS.subList(0, size));
            collectors(new ArrayList<>(Data.ITEMS.subList(0, size)));
            primitives(size);
        }
    }

    private static void objects(List<Data.Item> items) {
        Comparator<Data.Item> order = Comparator.comparing(Data.Item::color).thenComparingInt(Data.Item::id)
                .thenComparing(Data.Item::name, String.CASE_INSENSITIVE_ORDER);
        Predicate<Data.Item> isHeavy = item -> item.weight() > 300;
        LibraryTraining.use(items.stream().filter(isHeavy.negate()).map(Data.Item::name).distinct().sorted().toList(),
                items.stream().sorted(order).skip(1).limit(20).peek(LibraryTraining::use).toArray(Data.Item[]::new),
                items.stream().flatMap(item -> Stream.of(item.name(), item.id())).count(),
                items.stream().max(Comparator.comparingDouble(Data.Item::weight)).get(),
                items.stream().min(Comparator.comparingLong(Data.Item::stock).reversed()).isPresent(),
                items.stream().anyMatch(isHeavy.and(item -> item.id() < 9)), items.stream().allMatch(Objects::nonNull),
                items.stream().filter(isHeavy).findFirst(), items.stream().map(Data.Item::id).reduce(0, Integer::sum),
                items.stream().map(Data.Item::name).reduce(String::concat),
                Stream.concat(items.stream(), items.stream()).dropWhile(isHeavy).takeWhile(isHeavy.negate()).count(),
                Stream.iterate(1, number -> number * 2).limit(20).toList(), items.stream().iterator().next(),
                Arrays.stream(Data.WORDS.toArray(String[]::new)).sorted(Comparator.reverseOrder()).findAny(),
                items.parallelStream().map(Data.Item::name).collect(toList()),
                new Data.Fork<>(new Data.Leaf<>(1), new Data.Leaf<>(2)).map(Function.<Integer>identity()
                        .andThen(String::valueOf)));
        items.stream().map(Data.Item::name).forEach(LibraryTraining::use);
    }

    private static void collectors(List<Data.Item> items) {
        List<Collector<Data.Item, ?, ?>> collectors = List.of(toList(), toSet(), toCollection(TreeSet::new), counting(),
                toUnmodifiableList(), summingInt(Data.Item::id), summingLong(Data.Item::stock),
                summingDouble(Data.Item::weight), averagingInt(Data.Item::id), averagingDouble(Data.Item::weight),
                summarizingInt(Data.Item::id), summarizingDouble(Data.Item::weight), maxBy(Comparator.naturalOrder()),
                mapping(Data.Item::name, joining(", ", "<", ">")), mapping(Data.Item::name, joining()),
                toMap(Data.Item::name, Data.Item::id, Integer::sum), toMap(Function.identity(), Data.Item::id),
                reducing(0, Data.Item::id, Math::max), partitioningBy(item -> item.id() % 2 == 0),
                collectingAndThen(toList(), List::size));
        for (Collector<Data.Item, ?, ?> collector : collectors) {
            LibraryTraining.use(items.stream().collect(collector),
                    items.stream().collect(groupingBy(Data.Item::color, TreeMap::new, collector)));
        }
        Map<String, Long> counts = Data.WORDS.stream().collect(groupingBy(String::toLowerCase, counting()));
        LibraryTraining.use(counts.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()))
                .limit(10).collect(toMap(Map.Entry::getKey, Map.Entry::getValue, Long::sum, LinkedHashMap::new)));
    }

    private static void primitives(int size) {
        int[] numbers = IntStream.rangeClosed(1, size).map(i -> i * i % 97).filter(i -> i > 0).toArray();
        LibraryTraining.use(Arrays.stream(numbers).sum(), Arrays.stream(numbers).max().getAsInt(),
                Arrays.stream(numbers).average(), IntStream.of(numbers).sorted().distinct().boxed().toList(),
                IntStream.range(0, size).mapToObj(Integer::toString).collect(joining(" ")),
                IntStream.range(0, size).noneMatch(i -> i < 0), IntStream.of(numbers).summaryStatistics().getMin(),
                IntStream.range(0, size).mapToLong(i -> i).sum(), IntStream.range(0, size).parallel().sum(),
                LongStream.range(0, size).map(i -> i * 3).filter(i -> i % 2 == 0).reduce(0, Long::max),
                IntStream.of(numbers).mapToDouble(Math::sqrt).map(Math::log).average(),
                Data.ITEMS.stream().mapToInt(Data.Item::id).min(),
                Data.ITEMS.stream().mapToLong(Data.Item::stock).sum(),
                Data.ITEMS.stream().mapToDouble(Data.Item::weight).sum());
        IntStream.range(0, size).forEach(LibraryTraining::use);
    }
}
