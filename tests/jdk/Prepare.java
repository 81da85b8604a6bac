import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Prepare SOURCES CLASSES AREA...: chooses the self-contained tests of each area, compiles each into a folder of its own,
 * and prints a line for it: its name, then the VM's arguments, separated by tabs. Tests share class names, so each is a
 * compilation of its own, but one warm compiler does them all.
 */
public class Prepare {
    /** What only jtreg can supply. */
    static final Pattern NEEDS_JTREG = Pattern.compile("@(library|ignore)\\b|\\.(jasm|jcod)\\b"
            + "|@run\\s+(testng|junit|shell|driver)|main\\S*/(native|manual|bootclasspath|fail)|@compile/");
    static final Pattern USES_NETWORK = Pattern.compile(
            "Socket\\b|SocketChannel|SocketHandler|InetAddress|Http(URLConnection|Client)|URL\\(\"(http|ftp)");
    /** Tests that want gigabytes, or take threads until there are none. */
    static final Pattern IS_HOG = Pattern.compile("os\\.maxMemory|-Xm[sx](\\d+[gG]|\\d{4,}[mM])|ThreadCountLimit");
    /** The options that belong to the program. The rest steer HotSpot. */
    static final Pattern KEPT_OPTION = Pattern.compile("-D.*|-[ed]s?a(:.*)?|-Xmx.*|-Xss.*|--add-\\w+=.*");

    static final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    static final StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.ISO_8859_1);

    public static void main(String[] arguments) throws IOException {
        Path sources = Path.of(arguments[0]), classes = Path.of(arguments[1]);
        for (String area : List.of(arguments).subList(2, arguments.length)) {
            try (Stream<Path> walk = Files.walk(sources.resolve(area))) {
                for (Path source : walk.filter(path -> path.toString().endsWith(".java")).sorted().toList()) {
                    String name = sources.relativize(source).toString().replaceFirst("\\.java$", "");
                    List<String> command = prepare(source, classes.resolve(name));
                    if (command != null) System.out.println(name + "\t" + String.join("\t", command));
                }
            }
        }
    }

    /** Returns the VM's arguments, or null if the file is no test for us. */
    static List<String> prepare(Path source, Path classes) throws IOException {
        String text = Files.readString(source, StandardCharsets.ISO_8859_1);
        int start = text.indexOf("@test"), end = text.indexOf("*/", start);
        if (start < 0 || end < 0 || !Pattern.compile("void\\s+main\\s*\\(").matcher(text).find()) return null;
        if (Stream.of(NEEDS_JTREG, USES_NETWORK, IS_HOG).anyMatch(pattern -> pattern.matcher(text).find())) return null;
        String header = text.substring(start, end).replaceAll("\\n\\s*\\*+", " ");

        List<String> exports = new ArrayList<>(), command = new ArrayList<>();
        for (String word : words(header, "modules")) {
            if (!word.contains("/")) continue;
            String target = word.replaceFirst(":.*", "") + "=ALL-UNNAMED";
            exports.add("--add-exports=" + target);
            if (word.endsWith("open")) command.add("--add-opens=" + target);
        }
        command.addAll(exports);
        if (!compile(source, header, exports, classes)) return null;

        // Of several runs, the first stands for all.
        List<String> run = tags(header, "run").stream().filter(words -> words.get(0).startsWith("main")).findFirst()
                .orElse(List.of("main", className(source, text)));
        for (String part : run.get(0).split("/")) {
            if (!part.contains("policy=")) continue;
            command.add("-Djava.security.manager");
            command.add("-Djava.security.policy=" + source.resolveSibling(part.replaceFirst(".*=", "")));
        }
        int position = 1;
        for (; position < run.size() && run.get(position).startsWith("-"); position++) {
            if (KEPT_OPTION.matcher(run.get(position)).matches()) command.add(run.get(position));
        }
        command.add("Harness");
        command.addAll(run.subList(position, run.size()));
        return command;
    }

    static boolean compile(Path source, String header, List<String> exports, Path classes) throws IOException {
        List<Path> sources = new ArrayList<>(List.of(source));
        Stream.of("build", "compile", "run").flatMap(tag -> words(header, tag).stream())
                .filter(word -> word.matches("\\w[\\w./]*"))
                .map(word -> source.resolveSibling(word.replaceFirst("\\.java$", "").replace('.', '/') + ".java"))
                .filter(Files::isRegularFile).forEach(sources::add);
        List<String> options = new ArrayList<>(List.of("-proc:none", "-nowarn", "-XDignore.symbol.file"));
        options.addAll(exports);
        words(header, "compile").stream().filter(word -> word.matches("-g|-parameters")).forEach(options::add);
        files.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(Files.createDirectories(classes)));
        files.setLocationFromPaths(StandardLocation.CLASS_PATH, List.of());
        files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of(source.getParent()));
        return compiler.getTask(Writer.nullWriter(), files, null, options, null, files.getJavaFileObjectsFromPaths(sources))
                .call();
    }

    static String className(Path source, String text) {
        String prefix = Pattern.compile("(?m)^package\\s+([\\w.]+)").matcher(text).results()
                .map(match -> match.group(1) + ".").findFirst().orElse("");
        return prefix + source.getFileName().toString().replaceFirst("\\.java$", "");
    }

    /** The words after each use of a tag. */
    static List<List<String>> tags(String header, String tag) {
        return Pattern.compile("@" + tag + "\\s+([^@]+)").matcher(header).results()
                .map(match -> List.of(match.group(1).replace("\"", "").trim().split("\\s+"))).toList();
    }

    static List<String> words(String header, String tag) {
        return tags(header, tag).stream().flatMap(List::stream).toList();
    }
}
