import java.util.*;
import java.util.function.Function;

/** Seeded inputs, and types of the kinds that programs hand to the library. */
final class Data {
    private Data() {}

    static final Random RANDOM = new Random(7);
    static final List<String> WORDS = words(300);
    static final List<Item> ITEMS = items(200);

    enum Color { RED, GREEN, BLUE, YELLOW }

    record Item(int id, String name, Color color, double weight, long stock) implements Comparable<Item> {
        @Override
        public int compareTo(Item other) {
            return Integer.compare(id, other.id);
        }
    }

    sealed interface Tree<T> permits Leaf, Fork {
        default <R> Tree<R> map(Function<? super T, ? extends R> function) {
            if (this instanceof Fork<T> fork) return new Fork<>(fork.left().map(function), fork.right().map(function));
            return new Leaf<>(function.apply(((Leaf<T>) this).value()));
        }
    }

    record Leaf<T>(T value) implements Tree<T> {}

    record Fork<T>(Tree<T> left, Tree<T> right) implements Tree<T> {}

    /** Its instances collide, so hash tables make trees of them. */
    static final class Clash implements Comparable<Clash> {
        private final int number;

        Clash(int number) {
            this.number = number;
        }

        @Override
        public int hashCode() {
            return number % 3;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Clash clash && clash.number == number;
        }

        @Override
        public int compareTo(Clash other) {
            return number - other.number;
        }
    }

    static final class Countdown implements Iterable<Integer> {
        private final int start;

        Countdown(int start) {
            assert start >= 0 : "negative: " + start;
            this.start = start;
        }

        @Override
        public Iterator<Integer> iterator() {
            return new Iterator<>() {
                private int left = start;

                @Override
                public boolean hasNext() {
                    return left > 0;
                }

                @Override
                public Integer next() {
                    return left--;
                }
            };
        }
    }

    static String describe(Item item) {
        String tone = switch (item.color()) {
            case RED, YELLOW -> "warm";
            case GREEN -> "mild";
            default -> {
                int[][] grid = {{1, 2}, {3, item.id()}};
                yield grid[1][1] % 2 == 0 ? "cool" : "cold";
            }
        };
        switch (tone) {
            case "warm":
                return item.name() + ' ' + item.weight();
            case "mild":
                return item.name() + "#" + item.stock() + (item.id() > 9);
            default:
                return """
                        {"name": "%s", "id": %d}
                        """.formatted(item.name(), item.id());
        }
    }

    private static List<String> words(int count) {
        List<String> words = new ArrayList<>();
        while (words.size() < count) {
            StringBuilder word = new StringBuilder();
            do {
                word.append((char) ('a' + RANDOM.nextInt(word.length() < 2 ? 8 : 26)));
            } while (RANDOM.nextInt(5) > 0);
            if (RANDOM.nextInt(6) == 0) word.setCharAt(0, Character.toUpperCase(word.charAt(0)));
            words.add(word.toString());
        }
        return words;
    }

    private static List<Item> items(int count) {
        List<Item> items = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            items.add(new Item(RANDOM.nextInt(1000), WORDS.get(i), Color.values()[i % 4],
                    RANDOM.nextInt(100_000) / 100.0, RANDOM.nextLong() >>> RANDOM.nextInt(1, 64)));
        }
        return items;
    }
}
