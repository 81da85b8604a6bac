import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleBinaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A function host's handler: parses and evaluates assignments, and reports the faulty ones. */
public class Calculator {
    sealed interface Expression {}
    record Literal(double value) implements Expression {}
    record Variable(String name) implements Expression {}
    record Operation(String operator, Expression left, Expression right) implements Expression {}

    static final Pattern TOKEN = Pattern.compile("\\d+(\\.\\d+)?|[a-z]+|\\S");
    static final String[] LEVELS = {"+-", "*/", "^"};
    static final Map<String, DoubleBinaryOperator> OPERATORS =
        Map.of("+", Double::sum, "-", (a, b) -> a - b, "*", (a, b) -> a * b, "/", (a, b) -> a / b, "^", Math::pow);
    static final Map<String, Double> variables = new HashMap<>();

    static Expression parse(Deque<String> tokens, int level) {
        if (level == LEVELS.length) return parseOperand(tokens);
        Expression left = parse(tokens, level + 1);
        while (!tokens.isEmpty() && LEVELS[level].contains(tokens.peek())) left = new Operation(tokens.pop(), left, parse(tokens, level + 1));
        return left;
    }

    static Expression parseOperand(Deque<String> tokens) {
        String token = tokens.pop();
        if (Character.isLetter(token.charAt(0))) return new Variable(token);
        if (!token.equals("(")) return new Literal(Double.parseDouble(token));
        Expression inner = parse(tokens, 0);
        tokens.pop();
        return inner;
    }

    static double evaluate(Expression expression) {
        if (expression instanceof Literal literal) return literal.value();
        if (expression instanceof Operation operation) {
            return OPERATORS.get(operation.operator()).applyAsDouble(evaluate(operation.left()), evaluate(operation.right()));
        }
        return Optional.ofNullable(variables.get(((Variable) expression).name()))
            .orElseThrow(() -> new IllegalArgumentException("undefined: " + expression));
    }

    public static void main(String[] args) throws IOException {
        for (String line : new String(System.in.readAllBytes()).split("\n")) {
            String[] sides = line.split("=");
            try {
                double value = evaluate(parse(TOKEN.matcher(sides[1]).results().map(MatchResult::group).collect(Collectors.toCollection(ArrayDeque::new)), 0));
                variables.put(sides[0].strip(), value);
                System.out.println(sides[0] + "= " + value);
            } catch (RuntimeException failure) {
                System.out.println(line + ": " + failure);
            }
        }
    }
}
