import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StreamTokenizer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A course exercise: parses JSON, and prints the path to each value. */
public class Json {
    static final StreamTokenizer tokens = new StreamTokenizer(new InputStreamReader(System.in));

    static Object parse() throws IOException {
        return switch (tokens.nextToken()) {
            case '"' -> tokens.sval;
            case StreamTokenizer.TT_NUMBER -> tokens.nval;
            case StreamTokenizer.TT_WORD -> tokens.sval.equals("null") ? null : Boolean.valueOf(tokens.sval);
            case '[' -> {
                List<Object> items = new ArrayList<>();
                do items.add(parse());
                while (tokens.nextToken() == ',');
                yield items;
            }
            case '{' -> {
                Map<Object, Object> members = new LinkedHashMap<>();
                do {
                    Object name = parse();
                    if (tokens.nextToken() != ':') throw new IOException("no colon before " + tokens);
                    members.put(name, parse());
                } while (tokens.nextToken() == ',');
                yield members;
            }
            default -> throw new IOException("unexpected " + tokens);
        };
    }

    static void print(String path, Object value) {
        if (value instanceof Map<?, ?> members) members.forEach((name, member) -> print(path + "." + name, member));
        else if (value instanceof List<?> items) for (int i = 0; i < items.size(); i++) print(path + "[" + i + "]", items.get(i));
        else System.out.println(path + " = " + value);
    }

    public static void main(String[] args) throws IOException {
        print("$", parse());
    }
}
