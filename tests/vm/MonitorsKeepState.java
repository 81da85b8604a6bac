import static support.Show.attempt;
import static support.Show.line;

/** Recursion counts and identity hashes survive waiting, hashing and moving. */
public class MonitorsKeepState {
    static boolean nest(Object lock, int depth) throws InterruptedException {
        synchronized (lock) {
            if (depth > 0) return nest(lock, depth - 1) && Thread.holdsLock(lock);
            int hash = lock.hashCode();
            System.gc();
            lock.wait(1);
            return hash == lock.hashCode();
        }
    }

    synchronized void fail() {
        throw new IllegalStateException();
    }

    public static void main(String[] args) throws Throwable {
        for (int depth : new int[] {0, 3, 70, 300, 5000}) {
            Object lock = new Object(), hashed = new int[0];
            int hash = hashed.hashCode();
            line(nest(lock, depth), nest(hashed, depth), hash == hashed.hashCode(), Thread.holdsLock(lock));
        }
        MonitorsKeepState object = new MonitorsKeepState();
        attempt("a synchronized method", () -> object.fail());
        attempt("wait", () -> object.wait());
        attempt("notifyAll", () -> object.notifyAll());
        attempt("holdsLock", () -> Thread.holdsLock(null));
    }
}
