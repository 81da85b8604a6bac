import java.text.DateFormat;
import java.text.DateFormatSymbols;
import java.text.NumberFormat;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.FormatStyle;
import java.util.Date;
import java.util.Locale;
import java.util.TimeZone;

/** A property that `main` sets before the library first needs it takes effect, though its reader was preloaded. */
public class PropertiesSetInMainCount {
    public static void main(String[] args) {
        System.setProperty("java.locale.providers", "COMPAT");
        System.getProperties().put("sun.timezone.ids.oldmapping", "true");
        LocalDateTime time = LocalDateTime.of(2001, 9, 3, 4, 5);
        for (Locale locale : new Locale[] {Locale.getDefault(), Locale.US, Locale.ROOT, Locale.GERMANY}) {
            System.out.println(DateFormat.getDateTimeInstance(DateFormat.FULL, DateFormat.SHORT, locale).format(new Date(0)));
            System.out.println(DateTimeFormatter.ofLocalizedDateTime(FormatStyle.MEDIUM).withLocale(locale).format(time));
            System.out.println(DateTimeFormatter.ofPattern("MMMM EEEE G", locale).format(time));
            System.out.println(NumberFormat.getCurrencyInstance(locale).format(-1234.5));
            System.out.println(NumberFormat.getInstance(locale).format(Double.NaN));
            System.out.println(String.join(" ", DateFormatSymbols.getInstance(locale).getEras()));
        }
        System.out.println(TimeZone.getTimeZone("EST").useDaylightTime());
        try {
            System.getProperties().put("null", null);
        } catch (NullPointerException expected) {
            System.out.println(expected.getStackTrace()[2] + " " + expected.getStackTrace()[3]);
        }
    }
}
