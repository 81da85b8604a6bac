// options: -Duser.timezone=America/New_York

import static support.Show.attempt;
import static support.Show.line;

import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAdjusters;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;

/** java.time and the older calendar, across a change of clocks. */
public class TimeAndZones {
    public static void main(String[] args) {
        ZonedDateTime before = LocalDateTime.parse("2021-03-14T01:30").atZone(ZoneId.systemDefault());
        line(before, before.plusHours(1), Duration.between(before, before.plusDays(1)),
            before.withZoneSameInstant(ZoneId.of("Asia/Kathmandu")));
        line(Period.between(LocalDate.of(2000, 2, 29), before.toLocalDate()),
            before.with(TemporalAdjusters.lastDayOfMonth()).getDayOfWeek());
        Calendar calendar = GregorianCalendar.from(before);
        calendar.add(Calendar.MONTH, 11);
        line(calendar.getTimeInMillis(), TimeZone.getDefault().getID(),
            DateTimeFormatter.ISO_INSTANT.format(calendar.toInstant()));
        attempt("no such day", () -> LocalDate.of(2021, 2, 29));
    }
}
