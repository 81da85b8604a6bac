import java.text.SimpleDateFormat;
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.time.temporal.*;
import java.util.*;

/** Dates and times, new and old. */
final class Calendars {
    private Calendars() {}

    static void run() throws Exception {
        DateTimeFormatter format = DateTimeFormatter.ofPattern("EEE dd MMM yyyy HH:mm:ss", Locale.US);
        SimpleDateFormat oldFormat = new SimpleDateFormat("yyyy-MM-dd HH:mm:ss.SSS");
        ZoneId zone = ZoneId.of("Europe/Paris");
        for (int i = 0; i < 30; i++) {
            LocalDate day = LocalDate.parse(LocalDate.of(1995 + i, 1 + i % 12, 1 + i % 28).plusDays(i * 9).toString());
            LocalDateTime moment = day.atTime(i % 24, i, i).plusMinutes(i * 100);
            Instant instant = moment.atZone(zone).plusHours(i).toInstant();
            LibraryTraining.use(day.plusMonths(i).minusYears(1).isBefore(day), day.getDayOfWeek(), day.hashCode(),
                    day.with(TemporalAdjusters.lastDayOfMonth()).compareTo(day), day.equals(LocalDate.now()),
                    ChronoUnit.DAYS.between(LocalDate.EPOCH, day), Period.between(LocalDate.EPOCH, day),
                    YearMonth.from(day).toString(), LocalDateTime.parse(moment.format(format), format).toString(),
                    LocalDateTime.parse(moment.toString()), Instant.parse(instant.toString()).toEpochMilli(),
                    Duration.between(instant, Instant.now()).plusSeconds(i).toString(), LocalDateTime.now(),
                    instant.atOffset(ZoneOffset.UTC).format(DateTimeFormatter.ISO_OFFSET_DATE_TIME));
            Calendar calendar = Calendar.getInstance();
            calendar.setTime(oldFormat.parse(oldFormat.format(Date.from(instant))));
            calendar.add(Calendar.DAY_OF_MONTH, i);
            LibraryTraining.use(calendar.get(Calendar.YEAR), calendar.getTime().toString());
        }
        LibraryTraining.fail(() -> LocalDate.parse("today"));
    }
}
