import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A command-line filter: sums up a web server's log. */
public class AccessLog {
    static final Pattern LINE = Pattern.compile("(?<method>[A-Z]+) (?<target>\\S+) (?<status>\\d{3}) (?<bytes>\\d+|-)");

    record Hit(String path, int status, long bytes) {
        Hit(Matcher line) {
            this(URI.create(line.group("target")).normalize().getPath(), Integer.parseInt(line.group("status")),
                    line.group("bytes").equals("-") ? 0 : Long.parseLong(line.group("bytes")));
        }
    }

    public static void main(String[] args) {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        List<Hit> hits = input.lines().map(LINE::matcher).filter(Matcher::matches).map(Hit::new).toList();
        Map<String, Long> kinds = hits.stream().collect(groupingBy(hit -> hit.status() / 100 + "xx", TreeMap::new, counting()));
        System.out.println(kinds);
        hits.stream().collect(groupingBy(Hit::path, summingLong(Hit::bytes))).entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(4)
                .forEach(entry -> System.out.printf("%,10d %s%n", entry.getValue(), entry.getKey()));
    }
}
