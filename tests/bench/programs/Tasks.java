import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** A thread pool, whose tasks each simulate customers who queue for a few servers. */
public class Tasks {
    record Departure(double time, int server) implements Comparable<Departure> {
        @Override
        public int compareTo(Departure other) {
            return Double.compare(time, other.time);
        }
    }

    static double totalWait(int seed) {
        Random random = new Random(seed);
        PriorityQueue<Departure> departures = new PriorityQueue<>();
        for (int server = 0; server < 16; server++) departures.add(new Departure(0, server));
        double now = 0, wait = 0;
        for (int customer = 0; customer < 2000; customer++) {
            now += random.nextDouble();
            Departure next = departures.remove();
            double start = Math.max(now, next.time());
            wait += start - now;
            departures.add(new Departure(start + 15 * random.nextDouble(), next.server()));
        }
        return wait;
    }

    public static void main(String[] args) throws InterruptedException, ExecutionException {
        ExecutorService pool = Executors.newFixedThreadPool(4);
        List<Future<Double>> waits = new ArrayList<>();
        for (int task = Scale.of(args, 8000); task > 0; task--) {
            int seed = task;
            waits.add(pool.submit(() -> totalWait(seed)));
        }
        pool.shutdown();
        double total = 0;
        for (Future<Double> wait : waits) total += wait.get();
        System.out.println(total);
    }
}
