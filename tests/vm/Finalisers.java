import static support.Collecting.collectUntil;
import static support.Show.attempt;
import static support.Show.line;

import java.util.concurrent.atomic.AtomicInteger;

/** A finaliser runs once for each object, with what the object reaches intact. */
public class Finalisers {
    static final AtomicInteger TOTAL = new AtomicInteger();

    static class Counted implements Cloneable {
        final int[] weight;

        Counted(int weight) {
            this.weight = new int[] {weight};
            if (weight == 100) throw new IllegalStateException();
        }

        @Override public Object clone() throws CloneNotSupportedException { return super.clone(); }

        @SuppressWarnings("deprecation")
        @Override protected void finalize() {
            TOTAL.addAndGet(weight[0]);
            throw new IllegalStateException("ignored");
        }
    }

    static void litter() throws ReflectiveOperationException, CloneNotSupportedException {
        new Counted(1) {};
        new Counted(10).clone();
        attempt("a failed constructor", () -> new Counted(100));
        Counted.class.getDeclaredConstructor(int.class).newInstance(1000);
    }

    public static void main(String[] args) throws Throwable {
        litter();
        line(collectUntil(() -> TOTAL.get() >= 1121));
        System.gc();
        System.runFinalization();
        line(TOTAL);
    }
}
