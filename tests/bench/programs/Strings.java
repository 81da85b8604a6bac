import java.util.Locale;

/** Building, splitting, searching, converting and parsing text. */
public class Strings {
    public static void main(String[] args) {
        long digest = 0;
        for (int round = Scale.of(args, 25_000); round > 0; round--) {
            StringBuilder text = new StringBuilder();
            for (int i = 0; i < 200; i++) text.append("item").append(i * round).append('=').append(i).append(';');
            for (String pair : text.toString().split(";")) {
                int equals = pair.indexOf('=');
                String key = pair.substring(0, equals).toUpperCase(Locale.ROOT) + ":" + round;
                digest = digest * 31 + key.hashCode() + Integer.parseInt(pair.substring(equals + 1))
                    + key.compareTo(pair);
            }
        }
        System.out.println(digest);
    }
}
