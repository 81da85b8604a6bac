import static support.Collecting.collectUntil;
import static support.Show.line;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A cleaning action runs once: when asked, or when its object has gone. */
public class Cleaners {
    public static void main(String[] args) throws Throwable {
        Cleaner cleaner = Cleaner.create();
        List<String> cleaned = new CopyOnWriteArrayList<>();
        Object kept = new Object();
        Cleaner.Cleanable early = cleaner.register(kept, () -> cleaned.add("asked"));
        cleaner.register(kept, () -> cleaned.add("too soon"));
        early.clean();
        early.clean();
        cleaner.register(new Object(), () -> cleaned.add("daemon " + Thread.currentThread().isDaemon()));
        line(collectUntil(() -> cleaned.size() == 2), cleaned);
        Reference.reachabilityFence(kept);
    }
}
