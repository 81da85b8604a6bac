import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A command-line tool: reads a file of targets, and prints what each needs in order, or the cycle that it is in. */
public class BuildOrder {
    static class Cycle extends Exception {
        Cycle(Deque<String> path, String again) {
            super(String.join(" -> ", path) + " -> " + again);
        }
    }

    static final Map<String, List<String>> needs = new TreeMap<>();

    static void visit(String target, Deque<String> path, Set<String> order) throws Cycle {
        if (order.contains(target)) return;
        if (path.contains(target)) throw new Cycle(path, target);
        path.addLast(target);
        for (String need : needs.getOrDefault(target, List.of())) visit(need, path, order);
        order.add(path.removeLast());
    }

    public static void main(String[] args) throws IOException {
        for (String line : Files.readAllLines(Path.of("targets.txt"))) {
            String[] words = line.strip().split(":?\\s+");
            needs.put(words[0], Arrays.asList(words).subList(1, words.length));
        }
        for (String target : needs.keySet()) {
            try {
                Set<String> order = new LinkedHashSet<>();
                visit(target, new ArrayDeque<>(), order);
                System.out.println("%-8s %s".formatted(target, order));
            } catch (Cycle cycle) {
                System.out.println("%-8s has a cycle: %s".formatted(target, cycle.getMessage()));
            }
        }
    }
}
