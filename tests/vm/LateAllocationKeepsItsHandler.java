// options: -Xmx16m

import static support.Show.line;

/** An object that only some paths need still runs out of memory inside the `try` that makes it. */
public class LateAllocationKeepsItsHandler {
    static class Link {
        final Link next;
        long a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z;

        Link(Link next) {
            this.next = next;
        }
    }

    static final Link[] KEPT = new Link[1];

    static boolean fits(int count) {
        KEPT[0] = null;
        for (int i = 0; i < count; i++) {
            Link link;
            try {
                link = new Link(KEPT[0]);
            } catch (OutOfMemoryError e) {
                KEPT[0] = null;
                return false;
            }
            // The division is a check, after which the allocation could be put.
            if (count / (i + 1) >= 0 && i % 2 == 0) KEPT[0] = link;
        }
        return true;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 3_000; i++) fits(20);
        for (int i = 0; i < 3; i++) line(fits(10_000_000));
    }
}
