import java.nio.charset.StandardCharsets;
import java.text.*;
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.*;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Strings, patterns, formats, and dates and times. The rules of java.time's zones may come from the app. */
final class Text {
    /** The defaults under the C locale and under the commonest other. */
    static final List<Locale> LOCALES = List.of(Locale.ROOT, Locale.ENGLISH, Locale.US);

    static void run() throws Exception {
        strings(" Some text,\nand caf\u00e9 ");
        strings(" Some text,\nand \u20ac ");
        patterns();
        for (Locale locale : LOCALES) formats(locale);
        times();
        TimeZone.setDefault(TimeZone.getTimeZone("Etc/UTC"));
        for (Locale locale : LOCALES) calendars(locale);
        TimeZone.setDefault(null);
    }

    private static void strings(String text) {
        WarmUp.use(text.strip(), text.trim(), text.toUpperCase(), text.toLowerCase(), text.replace("e", "ee"),
                text.repeat(2), text.split(" "), text.lines().toList(), text.codePoints().toArray(), text.isBlank(),
                text.equalsIgnoreCase(""), text.indent(1).stripIndent(), String.join("-", text, text),
                new StringBuilder(text).reverse().insert(0, 1).toString(), new StringBuffer(text).append(1).toString(),
                new StringJoiner(",").add(text).toString(), Collections.list(new StringTokenizer(text)),
                Character.isLetterOrDigit(text.charAt(16)));
        for (var charset : List.of(StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII)) {
            WarmUp.use(new String(text.getBytes(charset), charset), charset.decode(charset.encode(text)).toString());
        }
        WarmUp.use(Base64.getDecoder().decode(Base64.getEncoder().encodeToString(new byte[4])));
    }

    private static void patterns() {
        for (String pattern : List.of("\\s+", "\\S+\\d*\\D?\\w\\W", "^(a|bc)*?.$", "[a-z0-9_]{1,3}[^,;]+",
                "(?i)ab[c-e]\\b",
                "(?<name>x)(?=y)(?<!z)\\1", "[\\s,.]+", "\\p{L}\\p{Alpha}\\p{Punct}\\p{Upper}", "(?s)a.literal\\R",
                "(?m)^\\h$")) {
            Matcher matcher = Pattern.compile(pattern).matcher("ab 12 xy, bcd.");
            WarmUp.use(matcher.matches(), matcher.reset().find() ? matcher.group() : "", matcher.replaceAll("$0"),
                    matcher.pattern().split("a b"));
        }
    }

    private static void formats(Locale locale) {
        WarmUp.use(String.format(locale, "%s %-5s %d %05d %,d %x %c %b %% %n", "a", "b", 1, 2L, 3000, 4, 'c', true),
                String.format(locale, "%f %8.2f %,.1f %e %g", 1.5, 2.25f, 3000.5, 4.5, 5.5),
                String.format(locale, "%.2f %d", java.math.BigDecimal.TEN, java.math.BigInteger.TEN),
                new DecimalFormat("#,##0.00", DecimalFormatSymbols.getInstance(locale)).format(1234.5),
                NumberFormat.getInstance(locale).format(1234),
                new MessageFormat("{0} {1}", locale).format(new Object[] {"a", 1}));
    }

    private static void calendars(Locale locale) throws Exception {
        var format = new SimpleDateFormat("EEE d MMM yyyy HH:mm:ss z", locale);
        Calendar calendar = Calendar.getInstance(locale);
        calendar.setTime(format.parse(new SimpleDateFormat(format.toPattern(), locale).format(new Date(0))));
        calendar.add(Calendar.MONTH, 1);
        WarmUp.use(calendar.getTime().toString(), Month.MAY.getDisplayName(java.time.format.TextStyle.FULL, locale),
                DateTimeFormatter.ofPattern("EEE d MMM", locale).format(LocalDate.EPOCH));
    }

    private static void times() {
        LocalDateTime moment = LocalDateTime.parse("2001-02-03T04:05:06.7");
        LocalDate day = LocalDate.parse("2001-02-03");
        DateTimeFormatter format = DateTimeFormatter.ofPattern("yyyy/MM/dd HH:mm:ss", Locale.ENGLISH);
        WarmUp.use(day.plusDays(1).plusMonths(1).toString(), day.getDayOfWeek(), day.getMonth(),
                ChronoUnit.DAYS.between(day, day), Period.between(day, day).toString(), YearMonth.from(day).toString(),
                LocalTime.parse("04:05").toString(), LocalDateTime.parse(moment.format(format), format).toString(),
                Duration.between(moment, moment.plusHours(1)).toString(), moment.atOffset(ZoneOffset.UTC).toString(),
                Instant.parse(moment.toInstant(ZoneOffset.UTC).toString()));
    }
}
