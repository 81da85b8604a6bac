import java.util.ArrayList;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.TreeMap;

/** A course exercise: reads marks with a Scanner, and prints a ranking and a histogram. */
public class Grades {
    record Student(String id, IntSummaryStatistics marks) {
        char grade() {
            return "FFFFFFDCBAA".charAt((int) marks.getAverage() / 10);
        }
    }

    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        List<Student> students = new ArrayList<>();
        while (input.hasNext()) {
            Student student = new Student(input.next(), new IntSummaryStatistics());
            while (input.hasNextInt()) student.marks().accept(input.nextInt());
            students.add(student);
        }
        students.sort(Comparator.comparingDouble((Student student) -> -student.marks().getAverage()).thenComparing(Student::id));
        Map<Character, Integer> histogram = new TreeMap<>();
        for (Student student : students) {
            System.out.printf("%-6s %6.2f %3d %c%n", student.id(), student.marks().getAverage(), student.marks().getMax(), student.grade());
            histogram.merge(student.grade(), 1, Integer::sum);
        }
        histogram.forEach((grade, count) -> System.out.println(grade + " " + "*".repeat(count)));
    }
}
