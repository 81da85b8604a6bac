// options: -Xmx96m
// roevm: --check-heap
// run: --check-heap
// stress: --check-heap
import java.lang.ref.WeakReference;
import java.util.Random;

/** Threads rewire one random graph through every kind of collection. The model is the numbers that each node records. */
public class HeapMatchesItsModel {
    static final int THREADS = 3, STEPS = 40_000, SLOTS = 600;

    static final class Node {
        final int number;
        final Node[] edges = new Node[3];
        final int[] edgeNumbers = new int[3];
        final Object payload;
        WeakReference<Node> weakFirstEdge;

        Node(int number, Random random) {
            this.number = number;
            int kind = random.nextInt(200);
            if (kind == 0) {
                int[] large = new int[4000 + random.nextInt(20_000)];
                large[large.length - 1] = number;
                payload = large;
            } else {
                Object[] boxes = new Object[1 + random.nextInt(kind < 20 ? 4000 : 20)];
                boxes[boxes.length - 1] = number;
                payload = boxes;
            }
        }

        /** Checks this node against the model, and returns one edge. */
        synchronized Node edge(int index) {
            int stored = payload instanceof int[] large ? large[large.length - 1]
                    : (Integer) ((Object[]) payload)[((Object[]) payload).length - 1];
            if (stored != number) throw new AssertionError("the payload of " + number);
            if (edgeNumbers[index] != (edges[index] == null ? 0 : edges[index].number)) {
                throw new AssertionError("an edge of " + number);
            }
            if (weakFirstEdge != null && weakFirstEdge.get() != edges[0]) throw new AssertionError("a weak edge");
            return edges[index];
        }

        synchronized void link(int index, Node target) {
            edges[index] = target;
            edgeNumbers[index] = target == null ? 0 : target.number;
            if (index == 0) weakFirstEdge = new WeakReference<>(target);
        }
    }

    static final Node[] roots = new Node[SLOTS];
    /** Makes the old space large enough for marking to run beside the threads. */
    static Object[] ballast = new Object[2_200_000];

    static void mutate(int seed) {
        Random random = new Random(seed);
        for (int step = 1; step <= STEPS; step++) {
            int slot = random.nextInt(SLOTS), index = random.nextInt(3);
            Node node = roots[random.nextInt(SLOTS)];
            if (node == null || random.nextInt(3) == 0) {
                roots[slot] = new Node(step * THREADS + seed, random);
            } else if (random.nextBoolean()) {
                node.link(index, roots[slot]);
            } else {
                // The only path to the child moves to a place that the marker may have passed.
                Node child = node.edge(index);
                node.link(index, null);
                roots[slot] = child;
            }
            if (step % 16 == 0) ballast[random.nextInt(1500) * 1000] = node;
            if (seed == 0 && step % 2500 == 0) ballast = ballast.clone();
            if (seed == 0 && step == STEPS * 3 / 4) System.gc();
        }
    }

    static void checkFrom(Node node, java.util.Set<Node> seen) {
        java.util.ArrayDeque<Node> queue = new java.util.ArrayDeque<>();
        if (node != null && seen.add(node)) queue.add(node);
        while (!queue.isEmpty()) {
            Node next = queue.remove();
            for (int index = 0; index < 3; index++) {
                Node child = next.edge(index);
                if (child != null && seen.add(child)) queue.add(child);
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        Thread[] threads = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) {
            int seed = i;
            (threads[i] = new Thread(() -> mutate(seed))).start();
        }
        for (Thread thread : threads) thread.join();
        java.util.Set<Node> seen = new java.util.HashSet<>();
        for (Node root : roots) checkFrom(root, seen);
        for (int i = 0; i < ballast.length; i += 1000) checkFrom((Node) ballast[i], seen);
        System.out.println("the graph matches its model: " + (seen.size() > 1000));
    }
}
