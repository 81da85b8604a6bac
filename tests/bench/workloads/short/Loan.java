import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.text.NumberFormat;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAdjusters;
import java.util.Locale;

/** Business code: a loan's schedule, with decimal arithmetic, dates and currency formats. */
public class Loan {
    static LocalDate lastWorkingDay(LocalDate inMonth) {
        LocalDate last = inMonth.with(TemporalAdjusters.lastDayOfMonth());
        return switch (last.getDayOfWeek()) {
            case SATURDAY -> last.minusDays(1);
            case SUNDAY -> last.minusDays(2);
            default -> last;
        };
    }

    public static void main(String[] args) {
        int months = 12;
        BigDecimal balance = new BigDecimal("18500.00"), rate = new BigDecimal("0.0645").divide(BigDecimal.valueOf(12), MathContext.DECIMAL64);
        BigDecimal growth = BigDecimal.ONE.add(rate).pow(months, MathContext.DECIMAL64);
        BigDecimal payment = balance.multiply(rate).multiply(growth).divide(growth.subtract(BigDecimal.ONE), 2, RoundingMode.UP);
        NumberFormat money = NumberFormat.getCurrencyInstance(Locale.US);
        DateTimeFormatter day = DateTimeFormatter.ofPattern("EEE d MMM yyyy", Locale.US);
        StringBuilder schedule = new StringBuilder();
        for (int month = 0; month < months; month++) {
            BigDecimal interest = balance.multiply(rate).setScale(2, RoundingMode.HALF_EVEN);
            balance = balance.add(interest).subtract(payment).max(BigDecimal.ZERO);
            schedule.append(lastWorkingDay(LocalDate.parse("2024-01-15").plusMonths(month)).format(day)).append('\t')
                .append(money.format(interest)).append('\t').append(money.format(balance)).append('\n');
        }
        System.out.print(schedule);
    }
}
