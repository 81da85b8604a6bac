import java.net.*;
import java.nio.charset.*;
import java.util.*;
import java.util.regex.*;

/** Strings, characters, charsets and patterns. */
final class Strings {
    private Strings() {}

    static void run() throws Exception {
        for (int i = 0; i < 40; i++) {
            String line = String.join(i % 2 == 0 ? " " : ", ", Data.WORDS.subList(i, i + 2 + i % 9)) + " " + i * 37;
            if (i % 10 == 8) line += " caf\u00e9";
            if (i % 10 == 9) line = "\u03b1\u20ac " + line + " \ud83d\ude00";
            search(line, Data.WORDS.get(i + 1));
            change(line);
            build(line, i);
            characters(line);
            encode(line);
            match(line);
        }
        compile();
        for (Data.Item item : Data.ITEMS) LibraryTraining.use(Data.describe(item), item.toString(), item.hashCode());
        LibraryTraining.fail(() -> "a".charAt(1), () -> "a".substring(2), () -> Pattern.compile("("));
    }

    private static void search(String line, String word) {
        LibraryTraining.use(line.indexOf(' '), line.indexOf(word), line.indexOf(word, 3), line.indexOf('e', 2),
                line.lastIndexOf(' '), line.lastIndexOf(word), line.contains(word), line.startsWith(word),
                line.endsWith("7"), line.equals(word), line.equalsIgnoreCase(line.toUpperCase()), line.compareTo(word),
                line.compareToIgnoreCase(word), line.hashCode(), line.isEmpty(), line.isBlank(),
                line.regionMatches(1, word, 0, 1), line.contentEquals(new StringBuilder(line)),
                line.codePointCount(0, line.length()));
    }

    private static void change(String line) {
        LibraryTraining.use(line.substring(1), line.substring(1, 3), (" " + line + "\t").trim(), (line + " ").strip(),
                line.stripLeading(), line.stripTrailing(), line.toLowerCase(), line.toUpperCase(Locale.ROOT),
                line.replace(' ', '_'), line.replace(" ", "--"), line.concat("!"), "=".repeat(line.length()),
                line.repeat(2), line.split(" "), line.split(",", -1), line.split(" ", 2), line.intern(),
                new String(line.toCharArray()), String.valueOf(line.toCharArray(), 1, 2), line.chars().sum(),
                line.codePoints().max(), (line + "\n" + line).lines().toList(), line.indent(2),
                Collections.list(new StringTokenizer(line)), Objects.toString(line), line.subSequence(0, 2));
        StringJoiner joiner = new StringJoiner(", ", "[", "]");
        for (var tokens = new StringTokenizer(line, " ,"); tokens.hasMoreTokens();) joiner.add(tokens.nextToken());
        LibraryTraining.use(joiner.toString());
    }

    private static void build(String line, int number) {
        StringBuilder builder = new StringBuilder();
        for (int i = 0; i < line.length(); i++) builder.append(line.charAt(i));
        builder.append(number).append(line).append(number * 1_000_003L).append(number / 8.0).append(number > 5);
        builder.append(line, 1, 3).append((Object) line).append(line.toCharArray()).append(number / 4f);
        builder.append(new StringBuilder(line)).insert(0, line).insert(1, 'c').insert(2, number).deleteCharAt(0);
        builder.delete(1, 3).replace(0, 1, "ab").reverse().appendCodePoint(line.codePointAt(0)).setLength(9);
        StringBuffer buffer = new StringBuffer().append(line).append('c').append(number).append(builder);
        LibraryTraining.use(builder.toString(), builder.indexOf("a"), builder.charAt(2), builder.substring(1),
                builder.compareTo(builder), buffer.toString(), buffer.length(), buffer.charAt(1));
    }

    private static void characters(String line) {
        for (char c : line.toCharArray()) {
            LibraryTraining.use(Character.isLetter(c), Character.isDigit(c), Character.isLetterOrDigit(c),
                    Character.isWhitespace(c), Character.isUpperCase(c), Character.isLowerCase(c),
                    Character.toUpperCase(c), Character.toLowerCase(c), Character.getNumericValue(c),
                    Character.isJavaIdentifierStart(c), Character.isJavaIdentifierPart(c), Character.isAlphabetic(c),
                    Character.getType(c), Character.isSpaceChar(c), String.valueOf(c), Character.valueOf(c).equals(c));
        }
    }

    private static void encode(String line) throws Exception {
        for (Charset charset : List.of(StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII,
                StandardCharsets.UTF_16)) {
            LibraryTraining.use(new String(line.getBytes(charset), charset), charset.decode(charset.encode(line)));
        }
        byte[] bytes = line.getBytes("UTF-8");
        String escaped = URLEncoder.encode(line, StandardCharsets.UTF_8);
        URI uri = URI.create("file:///folder/../file?query=" + escaped).normalize();
        LibraryTraining.use(Base64.getDecoder().decode(Base64.getEncoder().encodeToString(bytes)),
                HexFormat.of().parseHex(HexFormat.of().formatHex(bytes)), new String(line.getBytes()),
                URLDecoder.decode(escaped, StandardCharsets.UTF_8), uri.getQuery(), uri.toURL().toString(),
                UUID.fromString(UUID.nameUUIDFromBytes(bytes).toString()));
    }

    private static void match(String line) {
        LibraryTraining.use(line.split("\\s+"), line.split("\\s*,\\s*"), line.split("\\W+"), line.matches(".*\\d+"),
                line.replaceAll("[^a-zA-Z0-9 ]", ""), line.replaceFirst("(\\w)(\\w*)", "$2$1"));
    }

    private static void compile() {
        String text = "On 2021-03-04, ann.lee@example.org paid $1,234.50 (ref #A-17) to \"Bob\"; 10:15 ok ok\nkey = 3";
        for (String source : List.of("(\\d{4})-(\\d\\d)-(\\d{1,2})", "[\\w.]+@\\w+(?:\\.[a-z]{2,})+",
                "\\$?-?\\d+(,\\d{3})*(\\.\\d+)?", "\"([^\"]*)\"|\\((.*?)\\)", "(?i)\\b(bob|ann|ref)\\b",
                "(?m)^(?<key>\\w+)\\s*=\\s*(\\S+)$", "(\\w+) \\1", "(?<=#)[A-Z]-\\d++(?!x)", "\\p{L}+\\p{Punct}?",
                "example", "(?s)paid.+ok", "(a|b|[c-e]n?)+")) {
            Matcher matcher = Pattern.compile(source).matcher(text);
            StringBuilder result = new StringBuilder();
            while (matcher.find()) {
                LibraryTraining.use(matcher.group(), matcher.group(matcher.groupCount()), matcher.start(),
                        matcher.end());
                matcher.appendReplacement(result, Matcher.quoteReplacement("$"));
            }
            LibraryTraining.use(matcher.appendTail(result), matcher.matches(), matcher.lookingAt(),
                    matcher.reset().results().count(), Pattern.quote(source));
        }
    }
}
