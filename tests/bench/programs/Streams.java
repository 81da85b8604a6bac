import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Lambdas and stream pipelines over records. */
public class Streams {
    record Order(int customer, int quantity, double price) {}

    public static void main(String[] args) {
        List<Order> orders = IntStream.range(0, 20_000).mapToObj(i -> new Order(i * 31 % 500, i % 9, i % 101 / 4.0))
            .toList();
        double digest = 0;
        for (int round = Scale.of(args, 1400); round > 0; round--) {
            int least = round % 5;
            digest += orders.stream()
                .filter(order -> order.quantity() > least)
                .collect(Collectors.groupingBy(Order::customer,
                Collectors.summingDouble(order -> order.price() * order.quantity())))
                .values().stream().sorted(Comparator.reverseOrder()).limit(10).reduce(0.0, Double::sum);
            digest += orders.stream().map(Order::quantity).distinct().count();
        }
        System.out.println(digest);
    }
}
