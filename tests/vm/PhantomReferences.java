import static support.Collecting.collectUntil;
import static support.Show.line;

import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;

/** A phantom reference queues only after the finaliser, which weak references precede. */
public class PhantomReferences {
    static volatile Object revived;

    static class Phoenix {
        @SuppressWarnings("deprecation")
        @Override protected void finalize() { revived = this; }
    }

    public static void main(String[] args) throws Throwable {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        revived = new Phoenix();
        PhantomReference<Object> phantom = new PhantomReference<>(revived, queue);
        WeakReference<Object> weak = new WeakReference<>(revived);
        line(phantom.get(), phantom.refersTo(revived));
        revived = null;
        line(collectUntil(() -> revived != null), weak.get(), phantom.refersTo(revived), queue.poll());
        revived = null;
        System.gc();
        line(queue.remove(20_000) == phantom, phantom.refersTo(null), revived);
    }
}
