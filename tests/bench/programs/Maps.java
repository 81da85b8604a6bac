import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Collections and boxing: a breadth-first search with hash maps, tree maps and queues. */
public class Maps {
    static int search(int nodes) {
        Map<Integer, Integer> distances = new HashMap<>(Map.of(1, 0));
        TreeMap<Integer, List<Integer>> byDistance = new TreeMap<>();
        Deque<Integer> frontier = new ArrayDeque<>(List.of(1));
        while (!frontier.isEmpty()) {
            int node = frontier.remove(), distance = distances.get(node);
            if (!byDistance.containsKey(distance)) byDistance.put(distance, new ArrayList<>());
            byDistance.get(distance).add(node);
            for (int next : List.of(node * 2, node * 3 + 1, node + 7)) {
                if (distances.putIfAbsent(next % nodes, distance + 1) == null) frontier.add(next % nodes);
            }
        }
        return byDistance.lastKey() + byDistance.hashCode();
    }

    public static void main(String[] args) {
        long digest = 0;
        for (int round = Scale.of(args, 90); round > 0; round--) digest = digest * 31 + search(50_001 + 2 * round);
        System.out.println(digest);
    }
}
