import java.math.BigDecimal;
import java.text.*;
import java.util.*;

/** Printing and parsing numbers. */
final class Formats {
    private Formats() {}

    static void run() throws Exception {
        DecimalFormat decimal = new DecimalFormat("#,##0.00");
        for (Data.Item item : Data.ITEMS.subList(0, 50)) {
            int id = item.id() - 100;
            double weight = item.weight(), ratio = weight / 7e3;
            System.out.println(item.name());
            System.out.print(id);
            System.out.print(' ');
            System.out.println(ratio);
            System.out.printf("%-10s|%5d|%8.2f%n", item.name(), id, weight);
            LibraryTraining.use(String.format("%s %b %c %,d %03d %02x %%", item.color(), id > 0, 'c', item.stock(), id,
                    id), String.format(Locale.US, "%f %,.1f %+.3e %S", ratio, weight * 99, ratio, item.name()),
                    String.format(Locale.ROOT, "%,12.2f", BigDecimal.valueOf(weight)),
                    decimal.parse(decimal.format(weight * 99)), NumberFormat.getInstance().format(item.stock()),
                    MessageFormat.format("{0} has {1}", item.name(), id), Integer.parseInt(Integer.toString(id)),
                    Integer.valueOf(Integer.toHexString(item.id()), 16), Long.parseLong(Long.toString(item.stock())),
                    Integer.toBinaryString(id), Long.toHexString(item.stock()), Long.toString(item.stock(), 36),
                    Double.parseDouble(Double.toString(weight)), Double.valueOf(String.valueOf(ratio)),
                    Double.toString(weight * 1e21), Float.parseFloat(Float.toString((float) ratio)),
                    Boolean.parseBoolean(item.name()));
        }
        LibraryTraining.fail(() -> Integer.parseInt("one"), () -> Integer.parseInt(""), () -> Integer.parseInt("1.5"),
                () -> Long.parseLong("one"), () -> Double.parseDouble("one"), () -> new BigDecimal("one"));
    }
}
