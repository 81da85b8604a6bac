package android.os;

/** Runs a thread's messages. There is no main one until the app prepares it. */
public final class Looper {
    private static final ThreadLocal<Looper> CURRENT = new ThreadLocal<>();
    private static Looper main;

    private final MessageQueue queue = new MessageQueue();
    private final Thread thread = Thread.currentThread();

    private Looper() {}

    public static void prepare() {
        if (myLooper() != null) throw new RuntimeException("Only one Looper may be created per thread");
        CURRENT.set(new Looper());
    }

    public static synchronized void prepareMainLooper() {
        if (main != null) throw new IllegalStateException("The main Looper has already been prepared.");
        prepare();
        main = myLooper();
    }

    public static synchronized Looper getMainLooper() {
        return main;
    }

    public static Looper myLooper() {
        return CURRENT.get();
    }

    public static MessageQueue myQueue() {
        return required().queue;
    }

    public static void loop() {
        MessageQueue queue = myQueue();
        for (Message message; (message = queue.next()) != null; ) message.target.dispatchMessage(message);
    }

    static Looper required() {
        Looper looper = myLooper();
        if (looper == null) throw new RuntimeException(Thread.currentThread() + " has not called Looper.prepare()");
        return looper;
    }

    public MessageQueue getQueue() {
        return queue;
    }

    public Thread getThread() {
        return thread;
    }

    public boolean isCurrentThread() {
        return thread == Thread.currentThread();
    }

    public void quit() {
        quit(false);
    }

    public void quitSafely() {
        quit(true);
    }

    private void quit(boolean runsThoseDue) {
        if (this == getMainLooper()) throw new IllegalStateException("Main thread not allowed to quit.");
        queue.quit(runsThoseDue);
    }

    @Override
    public String toString() {
        return "Looper (" + thread.getName() + ", tid " + thread.getId() + ")";
    }
}
