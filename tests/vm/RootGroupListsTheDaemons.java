/** The root thread group lists every thread that it counts, though no collection has needed the daemons yet. */
public class RootGroupListsTheDaemons {
    public static void main(String[] arguments) {
        ThreadGroup root = Thread.currentThread().getThreadGroup().getParent();
        Thread[] threads = new Thread[root.activeCount()];
        System.out.println(root.enumerate(threads) == threads.length);
        for (Thread thread : threads) {
            if (thread.getName().matches("Reference Handler|Finalizer")) System.out.println(thread.getName());
        }
    }
}
