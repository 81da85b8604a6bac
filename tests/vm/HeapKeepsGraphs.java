// options: -Xmx64m
// stress: --check-heap

import static support.Show.line;

import java.util.Arrays;
import java.util.Random;

/** A mutating graph with old-to-young, cyclic and very long chains survives collections. */
public class HeapKeepsGraphs {
    static class Node {
        final int id;
        final byte[] payload;
        Node next;

        Node(int id, int size, Node next) {
            this.id = id;
            this.next = next;
            payload = new byte[size];
            Arrays.fill(payload, (byte) id);
        }
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        Node[] table = new Node[5000];
        Node chain = null;
        for (int i = 0; i < 30_000; i++) chain = new Node(i, 0, chain);
        System.gc();
        for (int i = 0; i < 10_000; i++) {
            Node other = table[random.nextInt(table.length)];
            Node node = new Node(i, i % 500 == 0 ? 40_000 : random.nextInt(200), other);
            if (other != null && i % 3 == 0) other.next = node;
            table[random.nextInt(table.length)] = node;
            if (i % 1000 == 0) System.arraycopy(table, 0, table, 2500, 100);
            if (i % 4000 == 0) table = table.clone();
        }
        System.gc();
        long digest = 0;
        for (; chain != null; chain = chain.next) digest += chain.id;
        for (Node node : table) {
            for (int hops = 0; node != null && hops < 4; hops++, node = node.next) {
                digest = digest * 31 + node.id + (node.payload.length == 0 ? 0 : node.payload[node.payload.length - 1]);
            }
        }
        line(digest);
    }
}
