import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.format.DateTimeFormatter;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** Formats, parses and totals dated amounts, as business code does. */
public class Ledger {
    static final DateTimeFormatter DATES = DateTimeFormatter.ofPattern("dd/MM/uuuu", Locale.ROOT);
    static final BigDecimal TAX = new BigDecimal("1.175");

    public static void main(String[] arguments) {
        SplittableRandom random = new SplittableRandom(9);
        Map<YearMonth, BigDecimal> months = new TreeMap<>();
        Map<DayOfWeek, Double> days = new EnumMap<>(DayOfWeek.class);
        for (int i = Scale.of(arguments, 400_000); i > 0; i--) {
            LocalDate written = LocalDate.of(2020, 1, 1).plusDays(random.nextInt(2000));
            String line = String.format(Locale.ROOT, "%s;%06d;%.2f", DATES.format(written), i, random.nextDouble() * 900);
            String[] cells = line.split(";");
            LocalDate date = LocalDate.parse(cells[0], DATES);
            BigDecimal gross = new BigDecimal(cells[2]).multiply(TAX).setScale(2, RoundingMode.HALF_EVEN);
            months.merge(YearMonth.from(date), gross, BigDecimal::add);
            days.merge(date.getDayOfWeek(), Double.parseDouble(cells[2]) + Integer.parseInt(cells[1]) % 3, Double::sum);
        }
        System.out.println(months.toString().hashCode() + " " + days);
    }
}
