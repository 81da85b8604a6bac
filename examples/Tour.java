import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** An ordinary Java 17 program: records, streams, threads and files. It ends by looking at its sandbox. */
public class Tour {
    record Planet(String name, String kind, int moons) {}

    private static final List<Planet> PLANETS = List.of(
            new Planet("Mercury", "rocky", 0), new Planet("Earth", "rocky", 1), new Planet("Mars", "rocky", 2),
            new Planet("Uranus", "icy", 28), new Planet("Neptune", "icy", 16));

    public static void main(String[] args) throws IOException {
        System.out.printf("Hello from %s, Java %d, in process %d%n", System.getProperty("java.vm.name"),
                Runtime.version().feature(), ProcessHandle.current().pid());

        Map<String, Integer> moons = PLANETS.stream()
                .collect(Collectors.groupingBy(Planet::kind, TreeMap::new, Collectors.summingInt(Planet::moons)));
        System.out.println("Moons by kind of planet: " + moons);

        int[] primes = CompletableFuture.supplyAsync(() -> IntStream.range(2, 40).filter(Tour::isPrime).toArray())
            .join();
        System.out.println("Primes from another thread: " + Arrays.toString(primes));

        Path note = Files.writeString(Files.createTempFile("tour", ".txt"), "written and read back");
        System.out.println("A temporary file: " + Files.readString(note));
        Files.delete(note);

        try (var entries = Files.list(Path.of(""))) {
            System.out.println("The current folder is readable: it has " + entries.count() + " entries");
        } catch (IOException denied) {
            System.out.println("The sandbox hides the current folder; --allow-read . would show it");
        }
    }

    private static boolean isPrime(int number) {
        return IntStream.range(2, number).noneMatch(divisor -> number % divisor == 0);
    }
}
