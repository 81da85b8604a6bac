import static support.Show.explain;
import static support.Show.line;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Groups, look-around, Unicode classes and replacement. */
public class RegularExpressions {
    public static void main(String[] args) {
        Matcher matcher = Pattern.compile("(?<user>[\\w.]+)@(\\p{L}+)(?=\\.org)")
            .matcher("a.b@café.org, c@d.com, e@f.org");
        while (matcher.find()) line(matcher.group("user"), matcher.group(2), matcher.start());
        line("a1b22c333".split("\\d+"), "abab cdcd".replaceAll("(\\w\\w)\\1", "<$1>"), "ÉTÉ".matches("(?iu)été"),
            "ab".repeat(200).matches("(a|b)*"));
        explain("a bad pattern", () -> Pattern.compile("(a"));
    }
}
