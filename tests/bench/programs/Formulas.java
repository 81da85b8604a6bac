import java.util.HashMap;
import java.util.Map;
import java.util.Random;

/** A parser and an interpreter, with exceptions: formulas of which some are malformed and some divide by zero. */
public class Formulas {
    sealed interface Node {}

    record Literal(long value) implements Node {}

    record Variable(String name) implements Node {}

    record Operation(char operator, Node left, Node right) implements Node {}

    static class SyntaxException extends Exception {
        SyntaxException(String expected, int position) {
            super("expected " + expected + " at " + position);
        }
    }

    static class Parser {
        private final String text;
        private int position;

        Parser(String text) {
            this.text = text;
        }

        char peek() {
            return position < text.length() ? text.charAt(position) : '\0';
        }

        Node sum() throws SyntaxException {
            Node node = product();
            while (peek() == '+' || peek() == '-') node = new Operation(text.charAt(position++), node, product());
            return node;
        }

        Node product() throws SyntaxException {
            Node node = operand();
            while (peek() == '*' || peek() == '/') node = new Operation(text.charAt(position++), node, operand());
            return node;
        }

        Node operand() throws SyntaxException {
            if (peek() == '(') {
                position++;
                Node inner = sum();
                if (peek() != ')') throw new SyntaxException("')'", position);
                position++;
                return inner;
            }
            int start = position;
            while (Character.isLetterOrDigit(peek())) position++;
            if (position == start) throw new SyntaxException("an operand", position);
            String word = text.substring(start, position);
            return Character.isDigit(word.charAt(0)) ? new Literal(Long.parseLong(word)) : new Variable(word);
        }
    }

    static long evaluate(Node node, Map<String, Long> variables) {
        if (node instanceof Literal literal) return literal.value();
        if (node instanceof Variable variable) return variables.get(variable.name());
        Operation operation = (Operation) node;
        long left = evaluate(operation.left(), variables), right = evaluate(operation.right(), variables);
        return switch (operation.operator()) {
            case '+' -> left + right;
            case '-' -> left - right;
            case '*' -> left * right;
            default -> left / right;
        };
    }

    static StringBuilder write(StringBuilder text, Random random, int depth) {
        if (depth == 0) return random.nextInt(3) == 0 ? text.append("price") : text.append(random.nextInt(1000));
        write(text.append('('), random, depth - 1).append("+-*+-*+/".charAt(random.nextInt(8)));
        return write(text, random, random.nextInt(depth)).append(')');
    }

    public static void main(String[] args) {
        Random random = new Random(7);
        Map<String, Long> variables = new HashMap<>();
        long digest = 0, malformed = 0, undefined = 0;
        for (int round = Scale.of(args, 240_000); round > 0; round--) {
            StringBuilder text = write(new StringBuilder(), random, 6);
            if (round % 8 == 0) text.setLength(random.nextInt(text.length()));
            try {
                Node formula = new Parser(text.toString()).sum();
                for (long price = 200; price < 208; price++) {
                    variables.put("price", price);
                    digest += evaluate(formula, variables);
                }
            } catch (SyntaxException problem) {
                malformed += problem.getMessage().length();
            } catch (ArithmeticException | NullPointerException problem) {
                undefined++;
            }
        }
        System.out.println(digest + " " + malformed + " " + undefined);
    }
}
