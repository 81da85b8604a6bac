// options: -Duser.language=de -Duser.country=DE

import static support.Show.line;

import java.text.Collator;
import java.text.NumberFormat;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Locale data, from the jdk.localedata module. */
public class Locales {
    public static void main(String[] args) {
        line(Locale.getDefault(), String.format("%,.2f", 1234567.891), NumberFormat.getCurrencyInstance().format(5));
        line(DateTimeFormatter.ofPattern("EEEE d MMMM", Locale.FRANCE).format(LocalDate.of(2020, 2, 29)));
        line("title".toUpperCase(new Locale("tr")), "straße".toUpperCase(), Collator.getInstance().compare("ä", "b"));
    }
}
