import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** The rules in tests/random/grammar, whose README gives the notation. */
final class Grammar {
    /** One way to expand a rule. Its parts are literal text and holes, by turns. */
    record Production(List<Type> firstTypes, List<Type> secondTypes, int cost, int trips, List<String> parts) {}

    /** A production appears in its rule's list as many times as its weight. */
    private final Map<String, List<Production>> rules = new HashMap<>();

    Grammar(Path folder) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.txt")) {
            for (Path file : files) read(Files.readString(file));
        }
    }

    Production draw(String rule, Random random) {
        List<Production> productions = rules.get(rule);
        if (productions == null) throw new IllegalArgumentException("no such rule: " + rule);
        return productions.get(random.nextInt(productions.size()));
    }

    private void read(String text) {
        List<Production> rule = null;
        for (String entry : text.split("\n(?! )")) {
            if (entry.isBlank() || entry.startsWith("#")) continue;
            if (entry.startsWith("[")) {
                rule = new ArrayList<>();
                if (rules.put(entry.substring(1, entry.indexOf(']')), rule) != null) {
                    throw new IllegalArgumentException("defined twice: " + entry);
                }
            } else {
                String[] halves = entry.split(":", 2), heading = halves[0].split("[ =]");
                rule.addAll(Collections.nCopies(Integer.parseInt(heading[0]), production(heading, halves[1])));
            }
        }
    }

    private static Production production(String[] heading, String template) {
        Map<String, String> options = new HashMap<>(Map.of("T", "any", "U", "number", "cost", "1", "trips", "1"));
        for (int i = 1; i < heading.length; i += 2) options.put(heading[i], heading[i + 1]);
        return new Production(Type.group(options.get("T")), Type.group(options.get("U")),
            Integer.parseInt(options.get("cost")), Integer.parseInt(options.get("trips")),
            List.of(template.strip().split("`", -1)));
    }
}
