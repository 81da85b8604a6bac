import static support.Show.line;

import java.util.Arrays;

/** Identity hashes are spread out, and stay the same when objects move. */
public class IdentityHashes {
    public static void main(String[] args) {
        Object[] objects = new Object[2000];
        int[] hashes = new int[objects.length];
        for (int i = 0; i < objects.length; i++) {
            objects[i] = i % 3 == 0 ? new Object() : i % 3 == 1 ? new byte[i % 17] : new long[] {i};
            hashes[i] = objects[i].hashCode();
        }
        int ofClass = String.class.hashCode(), changed = 0;
        System.gc();
        System.gc();
        for (int i = 0; i < objects.length; i++) {
            if (System.identityHashCode(objects[i]) != hashes[i] || objects[i] instanceof long[] own && own[0] != i) {
                changed++;
            }
        }
        line(changed, ofClass == String.class.hashCode(), System.identityHashCode(null));
        line(Arrays.stream(hashes).distinct().count() > 1990,
            Arrays.stream(hashes).map(hash -> hash & 15).distinct().count(),
            Arrays.stream(hashes).allMatch(hash -> hash >= 0));
    }
}
