import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Regular expressions over the lines of a log. */
public class Matching {
    public static void main(String[] args) {
        Pattern request = Pattern.compile("(\\d{1,3}(?:\\.\\d{1,3}){3}) .*?\"(GET|POST) (/[\\w/]*)\" ([1-5]\\d\\d)$");
        Pattern digits = Pattern.compile("[0-9]+");
        long digest = 0;
        for (int i = Scale.of(args, 600_000); i > 0; i--) {
            String entry = "192.0.2." + i % 256 + " - user" + i + " \"" + (i % 3 == 0 ? "POST" : "GET") + " /items/"
                + i + "\" " + (200 + i % 500);
            Matcher matcher = request.matcher(entry);
            if (matcher.find()) {
                digest += digits.matcher(matcher.group(3)).replaceAll("N").length() + matcher.group(4).hashCode();
            }
        }
        System.out.println(digest);
    }
}
