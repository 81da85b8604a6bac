import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.StringJoiner;

/**
 * Writes the program of one seed: a class hierarchy, methods that call earlier ones, and a method with one long loop.
 * The program calls each method many times in each of World's phases, and reports a checksum after each.
 */
final class ProgramWriter {
    /** What the calls of one method may cost in all. One program in 32 runs longer, to reach ordinary thresholds. */
    private static final int USUAL_WORK = 16_000, LONG_WORK = 250_000;
    /** Too little for a virtual call, so that the hierarchy's methods cannot recurse. */
    private static final int OVERRIDE_BUDGET = 14;
    private static final int[] METHOD_BUDGETS = {10, 40, 150, 600, 1500};

    private final Grammar grammar;
    private final long seed;
    private final Random random;
    private final int work;
    private final List<MethodWriter.Method> methods = new ArrayList<>();

    ProgramWriter(Grammar grammar, long seed) {
        this.grammar = grammar;
        this.seed = seed;
        random = new Random(new SplittableRandom(seed).nextLong());  // Random starts alike for neighbouring seeds
        work = random.nextInt(32) == 0 ? LONG_WORK : USUAL_WORK;
    }

    String write() {
        StringBuilder text = new StringBuilder("public class Program" + seed + " extends World {\n");
        text.append(writer(Type.INT, 0).expand("members", null)).append('\n');
        text.append(hierarchy());
        for (int budget : METHOD_BUDGETS) text.append(method(budget));
        text.append("static int once(int count) {\n" + writer(Type.INT, 60).expand("once", null) + "\n}\n");
        return indent(text.append(run()).append("}\n").toString());
    }

    private MethodWriter writer(Type result, int budget) {
        return new MethodWriter(grammar, random, List.copyOf(methods), result, budget);
    }

    /** Late is named only to call its factory, so that not even a verifier loads it early. */
    private String hierarchy() {
        return """
            static class Base implements Shape {
            int weight = %d;
            %s}
            static class Second extends Base {
            %s}
            static final class Late extends %s {
            static Base make() { return new Late(); }
            %s}
            """.formatted(random.nextInt(100), override(), override(), random.nextBoolean() ? "Base" : "Second",
            override());
    }

    private String override() {
        MethodWriter writer = writer(Type.INT, OVERRIDE_BUDGET);
        writer.declare(Type.INT, "x");
        writer.declare(Type.DOUBLE, "y");
        return "public int apply(int x, double y) {\n" + writer.expand("override", null) + "\n}\n";
    }

    private String method(int budget) {
        Type result = number();
        MethodWriter writer = writer(result, budget);
        List<Type> parameters = new ArrayList<>();
        StringJoiner declarations = new StringJoiner(", ");
        int count = budget > 100 && random.nextInt(4) == 0 ? random.nextInt(8, 24) : random.nextInt(1, 4);
        for (int i = 0; i < count; i++) {
            Type type = random.nextInt(12) == 0 ? Type.BOOLEAN : number();
            parameters.add(type);
            writer.declare(type, "p" + i);
            declarations.add(type.keyword + " p" + i);
        }
        String name = "method" + methods.size(), body = writer.expand(budget > 100 ? "large" : "small", null);
        methods.add(new MethodWriter.Method(name, result, parameters, writer.cost() + count));
        return "static %s%s %s(%s) {\n%s\n}\n".formatted(random.nextInt(10) == 0 ? "synchronized " : "",
            result.keyword, name, declarations, body);
    }

    private String run() {
        StringBuilder text = new StringBuilder("public void run() {\nchooseReceivers();\n");
        for (MethodWriter.Method method : methods) {
            StringJoiner arguments = new StringJoiner(", ");
            for (Type parameter : method.parameters()) arguments.add("next" + parameter.title + "()");
            text.append("""
                for (int i = calls(%d); i > 0; i--) {
                try { advance(); mix(bits(%s(%s))); } catch (Throwable thrown) { caught(thrown); }
                }
                report("%2$s");
                """.formatted(Math.max(8, work / method.cost()), method.name(), arguments));
        }
        return text + """
            if (phase == %1$d) {
            try { once(%2$d); } catch (Throwable thrown) { caught(thrown); }
            phase = %1$d;
            report("once");
            }
            mix(bits(ownInt) + bits(ownLong) + bits(ownDouble));
            }
            """.formatted(random.nextInt(4), work / 20);
    }

    private Type number() {
        List<Type> numbers = Type.group("number");
        return numbers.get(random.nextInt(numbers.size()));
    }

    private static String indent(String source) {
        StringBuilder text = new StringBuilder();
        int depth = 0;
        for (String line : source.lines().map(String::strip).filter(line -> !line.isEmpty()).toList()) {
            if (line.startsWith("}")) depth--;
            text.append("    ".repeat(depth)).append(line).append('\n');
            if (line.endsWith("{")) depth++;
        }
        return text.toString();
    }
}
