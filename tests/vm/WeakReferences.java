import static support.Collecting.collectUntil;
import static support.Show.line;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;

/** Weak references clear and queue once their referent is unreachable. */
public class WeakReferences {
    static Object strong = new Object();

    public static void main(String[] args) throws Throwable {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        WeakReference<Object> kept = new WeakReference<>(strong, queue),
            lost = new WeakReference<>(new int[50_000], queue);
        WeakReference<Object> cleared = new WeakReference<>(new Object(), queue);
        cleared.clear();
        System.gc();
        line(kept.get() == strong, lost.get(), queue.remove(20_000) == lost, queue.poll());
        strong = null;
        System.gc();
        line(kept.refersTo(null), queue.remove(20_000) == kept, cleared.enqueue(), cleared.enqueue(),
            queue.poll() == cleared);

        Map<Object, String> map = new WeakHashMap<>(Map.of("literal", "stays"));
        for (int i = 0; i < 100; i++) map.put(new Object(), "goes");
        line(collectUntil(() -> map.size() == 1), map);
        WeakReference<String> interned = new WeakReference<>(Long.toString(987654321987L).intern());
        line(collectUntil(() -> interned.refersTo(null)));
    }
}
