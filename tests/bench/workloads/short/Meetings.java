import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAdjusters;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Scanner;

/** A function: finds the clashes and the gaps in a calendar. */
public class Meetings {
    record Meeting(String title, LocalDateTime start, Duration length) {
        LocalDateTime end() {
            return start.plus(length);
        }
    }

    public static void main(String[] args) {
        List<Meeting> meetings = new ArrayList<>();
        for (Scanner input = new Scanner(System.in); input.hasNextLine(); ) {
            String[] fields = input.nextLine().split(";");
            meetings.add(new Meeting(fields[2], LocalDateTime.parse(fields[0]), Duration.parse(fields[1])));
        }
        meetings.sort(Comparator.comparing(Meeting::start));
        DateTimeFormatter clock = DateTimeFormatter.ofPattern("dd/MM HH:mm");
        for (int i = 1; i < meetings.size(); i++) {
            Meeting before = meetings.get(i - 1), after = meetings.get(i);
            Duration gap = Duration.between(before.end(), after.start());
            if (gap.isNegative()) System.out.println(after.title() + " clashes with " + before.title());
            else System.out.println(clock.format(before.end()) + " free for " + gap.toMinutes() + " minutes");
        }
        LocalDate last = meetings.get(meetings.size() - 1).start().toLocalDate();
        System.out.println("review on " + last.with(TemporalAdjusters.lastInMonth(DayOfWeek.FRIDAY)));
    }
}
