import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.atomic.AtomicInteger;

/** When two threads resolve one name and only one attempt fails, the outcome that came first holds for both. */
public class RacingResolutionsAgree {
    public static class Target {
        public static int value = 7;
    }

    public static class User implements Runnable {
        public void run() {
            try {
                System.out.println(Target.value);
            } catch (LinkageError error) {
                System.out.println(error);
            }
        }
    }

    /** Its first request for Target lets a second thread resolve that name from start to end. */
    static class Loader extends ClassLoader {
        static {
            registerAsParallelCapable();
        }

        final AtomicInteger requests = new AtomicInteger();
        int failingRequest;
        Runnable user;

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("RacingResolutionsAgree$")) return super.loadClass(name, resolve);
            try (InputStream file = RacingResolutionsAgree.class.getResourceAsStream(name + ".class")) {
                int request = name.endsWith("Target") ? requests.incrementAndGet() : 0;
                if (request == 1) {
                    Thread rival = new Thread(user);
                    rival.start();
                    rival.join();
                }
                if (request == failingRequest) throw new NoClassDefFoundError("request " + request);
                byte[] bytes = file.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException | InterruptedException failure) {
                throw new ClassNotFoundException(name, failure);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        for (int failingRequest = 1; failingRequest <= 2; failingRequest++) {
            Loader loader = new Loader();
            loader.failingRequest = failingRequest;
            loader.user = (Runnable) loader.loadClass("RacingResolutionsAgree$User").getConstructor().newInstance();
            loader.user.run();
            loader.user.run();
        }
    }
}
