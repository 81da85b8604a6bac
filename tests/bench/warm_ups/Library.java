import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Year;
import java.util.*;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A sample for javac to warm up on. It is never run. */
public class Library {
    enum Genre { FICTION, SCIENCE, HISTORY }

    record Book(String title, Genre genre, Year year, BigDecimal price) {}

    interface Shelf<T> extends Iterable<T> {
        void put(T item);

        default int count(Predicate<? super T> wanted) {
            int count = 0;
            for (T item : this) if (wanted.test(item)) count++;
            return count;
        }
    }

    private static final Map<Genre, List<Book>> BOOKS = new EnumMap<>(Genre.class);

    static Book parse(String line) {
        String[] cells = line.split(",");
        Genre genre = switch (cells[1].trim()) {
            case "novel", "tale" -> Genre.FICTION;
            default -> Genre.valueOf(cells[1].toUpperCase(Locale.ROOT));
        };
        return new Book(cells[0], genre, Year.of(Integer.parseInt(cells[2])), new BigDecimal(cells[3]));
    }

    public static void main(String[] arguments) {
        try (var lines = Files.lines(Path.of(arguments[0]))) {
            BOOKS.putAll(lines.filter(line -> !line.isBlank()).map(Library::parse)
                    .sorted(Comparator.comparing(Book::year)).collect(Collectors.groupingBy(Book::genre)));
        } catch (IOException | NumberFormatException failure) {
            System.err.println("cannot read " + arguments[0] + ": " + failure);
        }
        for (Map.Entry<Genre, List<Book>> entry : BOOKS.entrySet()) {
            double worth = entry.getValue().stream().mapToDouble(book -> book.price().doubleValue()).sum();
            System.out.printf("%s: %d books worth %.2f%n", entry.getKey(), entry.getValue().size(), worth);
        }
    }
}
