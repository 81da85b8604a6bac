import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;

/**
 * Expands the grammar within one method. It knows the variables in scope, and estimates what one call costs, in
 * productions run. Nothing dear is chosen once the budget is spent, which is what keeps a program short.
 */
final class MethodWriter {
    /** A finished method, which later ones may call. */
    record Method(String name, Type result, List<Type> parameters, long cost) {}

    private record Variable(String kind, String name, boolean isLent) {}

    /** What T, U and the $names stand for in one use of a production. */
    private record Binding(Type first, Type second, int serial) {
        Type type(String name) {
            return name.equals("T") ? first : name.equals("U") ? second : Type.group(name).get(0);
        }

        String kind(String name) {
            return name.replace("T", first.keyword).replace("U", second.keyword);
        }

        String withNames(String text) {
            return text.contains("$") ? FRESH_NAME.matcher(text).replaceAll("$1" + serial) : text;
        }
    }

    private static final Pattern FRESH_NAME = Pattern.compile("\\$([a-z]+)");
    private static final int MAX_EXPRESSION_DEPTH = 3, MAX_BLOCK_DEPTH = 3, LEAST_LOOP_BODY_COST = 8;

    private final Grammar grammar;
    private final Random random;
    private final List<Method> callees;
    private final Type result;
    private final long budget;
    private final List<Variable> scope = new ArrayList<>();
    private long cost, repetitions = 1;
    private int expressionDepth, blockDepth, serial;

    MethodWriter(Grammar grammar, Random random, List<Method> callees, Type result, long budget) {
        this.grammar = grammar;
        this.random = random;
        this.callees = callees;
        this.result = result;
        this.budget = budget;
    }

    long cost() {
        return cost;
    }

    void declare(Type type, String name) {
        scope.add(new Variable(type.keyword, name, false));
    }

    /** Text for the rule. T is the given type, or any that the production allows if that is null. */
    String expand(String rule, Type wanted) {
        while (true) {
            Grammar.Production production = grammar.draw(rule, random);
            if (wanted != null && !production.firstTypes().contains(wanted)) continue;
            Type first = wanted != null ? wanted : pick(production.firstTypes());
            Binding binding = new Binding(first, pick(production.secondTypes()), serial + 1);
            if (isAffordable(production) && canFill(production, binding)) return write(production, binding);
        }
    }

    private boolean isAffordable(Grammar.Production production) {
        long least = production.trips() > 1 ? (long) production.trips() * LEAST_LOOP_BODY_COST : production.cost();
        return least == 1 || cost + repetitions * least <= budget;
    }

    private boolean canFill(Grammar.Production production, Binding binding) {
        boolean canNest = blockDepth == 0 || blockDepth < MAX_BLOCK_DEPTH && cost <= budget;
        for (int i = 1; i < production.parts().size(); i += 2) {
            String hole = production.parts().get(i);
            if (hole.equals("block") && !canNest) return false;
            if (hole.equals("call") && affordableCallees().isEmpty()) return false;
            if (hole.startsWith("use ") && variables(binding.kind(hole.substring(4))).isEmpty()) return false;
        }
        return true;
    }

    private String write(Grammar.Production production, Binding binding) {
        int outerVariables = scope.size();
        serial++;
        repetitions *= production.trips();
        cost += repetitions * production.cost();
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < production.parts().size(); i++) {
            String part = binding.withNames(production.parts().get(i));
            text.append(i % 2 == 0 ? part : fill(part.split(" "), binding));
        }
        repetitions /= production.trips();
        scope.subList(outerVariables, scope.size()).removeIf(Variable::isLent);
        return text.toString();
    }

    private String fill(String[] hole, Binding binding) {
        return switch (hole[0]) {
            case "T", "U", "boolean", "byte", "short", "char", "int", "long", "float", "double" ->
                expression(binding.type(hole[0]));
            case "type" -> binding.type(hole[1]).keyword;
            case "Type" -> binding.type(hole[1]).title;
            case "box" -> binding.type(hole[1]).box;
            case "constant" -> binding.type(hole[1]).constant(random);
            case "result" -> result.keyword;
            case "between" -> String.valueOf(random.nextInt(Integer.parseInt(hole[1]), Integer.parseInt(hole[2]) + 1));
            case "pick" -> hole[random.nextInt(1, hole.length)];
            case "use" -> pick(variables(binding.kind(hole[1]))).name();
            case "declare", "lend" -> {
                scope.add(new Variable(binding.kind(hole[1]), hole[2], hole[0].equals("lend")));
                yield "";
            }
            case "block" -> block(hole.length > 1 ? hole[1] : "statement");
            case "digest" -> digest(0);
            case "call" -> call();
            default -> expand(hole[0], hole.length > 1 ? binding.type(hole[1]) : null);
        };
    }

    private String expression(Type type) {
        boolean isLeaf = random.nextInt(MAX_EXPRESSION_DEPTH) < expressionDepth;
        expressionDepth++;
        String text = expand(isLeaf ? "leaf" : "value", type);
        expressionDepth--;
        return text;
    }

    private String block(String rule) {
        int outerVariables = scope.size();
        StringBuilder text = new StringBuilder();
        blockDepth++;
        do {
            text.append(expand(rule, null)).append('\n');
        } while (cost < budget && random.nextInt(5) < 2);
        blockDepth--;
        text.append(digest(outerVariables));
        scope.subList(outerVariables, scope.size()).clear();
        return text.toString();
    }

    /** Adds most of the primitive variables from that one on to the checksum. The rest die early. */
    private String digest(int firstVariable) {
        StringBuilder text = new StringBuilder();
        for (Variable variable : scope.subList(firstVariable, scope.size())) {
            if (random.nextInt(8) == 0) continue;
            String term = switch (variable.kind()) {
                case "byte", "short", "char", "int", "long" -> variable.name();
                case "boolean", "float", "double" -> "bits(" + variable.name() + ")";
                default -> null;
            };
            if (term == null) continue;
            text.append("hash = hash * 31 + ").append(term).append(";\n");
            cost += repetitions;
        }
        return text.toString();
    }

    private String call() {
        List<Method> affordable = affordableCallees();
        if (affordable.isEmpty()) return "hash";  // the production's earlier holes spent the budget
        Method callee = pick(affordable);
        cost += repetitions * callee.cost();
        List<String> arguments = new ArrayList<>();
        for (Type parameter : callee.parameters()) arguments.add(expand("leaf", parameter));
        return callee.name() + "(" + String.join(", ", arguments) + ")";
    }

    private List<Method> affordableCallees() {
        return callees.stream().filter(callee -> cost + repetitions * callee.cost() <= budget).toList();
    }

    private List<Variable> variables(String kind) {
        return scope.stream().filter(variable -> variable.kind().equals(kind)).toList();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
