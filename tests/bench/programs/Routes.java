import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;

/** Shortest paths and breadth-first search in a random road map. */
public class Routes {
    record Road(int to, int length) {}

    record Visit(int town, long distance) {}

    static long shortest(List<List<Road>> map, int start) {
        long[] best = new long[map.size()];
        Arrays.fill(best, Long.MAX_VALUE);
        PriorityQueue<Visit> queue = new PriorityQueue<>(Comparator.comparingLong(Visit::distance).thenComparingInt(Visit::town));
        queue.add(new Visit(start, best[start] = 0));
        long total = 0;
        while (!queue.isEmpty()) {
            Visit visit = queue.poll();
            if (visit.distance > best[visit.town]) continue;
            total += visit.distance;
            for (Road road : map.get(visit.town)) {
                long distance = visit.distance + road.length;
                if (distance < best[road.to]) queue.add(new Visit(road.to, best[road.to] = distance));
            }
        }
        return total;
    }

    static int farthest(List<List<Road>> map, int start) {
        BitSet seen = new BitSet();
        ArrayDeque<Integer> queue = new ArrayDeque<>(List.of(start));
        int last = start;
        while (!queue.isEmpty()) {
            last = queue.remove();
            map.get(last).forEach(road -> {
                if (seen.get(road.to)) return;
                seen.set(road.to);
                queue.add(road.to);
            });
        }
        return last;
    }

    public static void main(String[] arguments) {
        Random random = new Random(5);
        int towns = 10_000;
        List<List<Road>> map = new ArrayList<>();
        for (int town = 0; town < towns; town++) {
            map.add(new ArrayList<>());
            for (int i = 0; i < 5; i++) map.get(town).add(new Road(random.nextInt(towns), 1 + random.nextInt(1000)));
        }
        long checksum = 0;
        for (int i = Scale.of(arguments, 300); i > 0; i--) checksum += shortest(map, i % towns) + farthest(map, i % towns);
        System.out.println(checksum);
    }
}
