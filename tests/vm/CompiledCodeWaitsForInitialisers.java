import static support.Show.line;

/** An instance that leaves its class's initialiser early does not let hot code use the statics early, or after it fails. */
public class CompiledCodeWaitsForInitialisers {
    static final int ROUNDS = 300_000;
    static int sink;
    static Broken survivor;

    /** Gives a thread that does not wait the time to get ahead. */
    static void startAndLinger(Thread thread) {
        thread.start();
        try {
            thread.join(200);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static class Service implements Runnable {
        static final Service INSTANCE = new Service();
        static final Thread THREAD = new Thread(INSTANCE);
        static int limit;

        static {
            for (int i = 0; i < ROUNDS; i++) sink += INSTANCE.limit();
            startAndLinger(THREAD);
            limit = 42;
        }

        int limit() {
            return limit;
        }

        public void run() {
            line("instance", limit());
        }
    }

    /** Its subclass is initialised before it is. */
    static class Base {
        static final Thread THREAD = new Thread(new Reader());
        static int limit;

        static {
            for (int i = 0; i < ROUNDS; i++) sink += Derived.limit();
            startAndLinger(THREAD);
            limit = 43;
        }
    }

    static class Derived extends Base {
        static int limit() {
            return limit;
        }
    }

    static class Reader implements Runnable {
        public void run() {
            line("subclass", Derived.limit());
        }
    }

    static class Broken {
        static int value = 7;

        static {
            survivor = new Broken();
            for (int i = 0; i < ROUNDS; i++) sink += survivor.value();
            if (value == 7) throw new IllegalStateException();
        }

        int value() {
            return value;
        }
    }

    public static void main(String[] args) throws Throwable {
        Service.THREAD.join();
        Base.THREAD.join();
        try {
            new Broken();
        } catch (ExceptionInInitializerError e) {
            line(e.getCause().getClass());
        }
        try {
            line(survivor.value());
        } catch (NoClassDefFoundError e) {
            line(e.getClass());
        }
    }
}
