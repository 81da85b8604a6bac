import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Proxy;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

/** Reflection, method handles, and the concurrent classes, whose var handles are linked at their first use. */
final class Handles {
    private int field;

    static void run() throws Throwable {
        reflect();
        synchronize();
    }

    private static void reflect() throws Throwable {
        Handles instance = Handles.class.getDeclaredConstructor().newInstance();
        Handles.class.getDeclaredField("field").set(instance, 1);
        WarmUp.use(Object.class.getMethod("toString").invoke(instance), Handles.class.getMethods(),
                Handles.class.getSimpleName(), Handles.class.getPackage(), Handles.class.getProtectionDomain(),
                Handles.class.getAnnotations(), StackWalker.getInstance().walk(frames -> frames.count()));
        Proxy.newProxyInstance(Handles.class.getClassLoader(),
                new Class<?>[] {Runnable.class}, (proxy, method, values) -> "")
                .toString();
        MethodHandle length = MethodHandles.lookup().findVirtual(String.class, "length",
                MethodType.methodType(int.class));
        WarmUp.use((int) length.invokeExact("text"), length.invoke((Object) "text"), length.bindTo("text").invoke());
    }

    private static void synchronize() throws Exception {
        AtomicBoolean flag = new AtomicBoolean();
        AtomicReference<String> reference = new AtomicReference<>();
        AtomicIntegerArray counts = new AtomicIntegerArray(1);
        LongAdder total = new LongAdder();
        total.increment();
        WarmUp.use(flag.compareAndSet(false, true), flag.getAndSet(false), reference.compareAndSet(null, ""),
                reference.getAndSet(""), reference.updateAndGet(text -> text), counts.incrementAndGet(0), counts.get(0),
                new AtomicInteger().incrementAndGet(), new AtomicLong().incrementAndGet(), total.sum());
        for (Lock lock : new Lock[] {new ReentrantLock(), new ReentrantReadWriteLock().readLock()}) {
            lock.lock();
            lock.unlock();
        }
        for (java.util.Queue<String> queue : java.util.List.of(new ConcurrentLinkedQueue<String>(),
                new LinkedBlockingQueue<String>(), new ArrayBlockingQueue<String>(2))) {
            WarmUp.use(queue.add("a"), queue.add("b"), queue.poll(), queue.poll());
        }
        FutureTask<String> task = new FutureTask<>(() -> "done");
        task.run();
        WarmUp.use(task.get(), TimeUnit.SECONDS.toMillis(1), ThreadLocal.withInitial(Object::new).get());
    }
}
