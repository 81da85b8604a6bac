// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Show.line;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import support.Assembler;

/** Threads that race to load a class through one loader all get the same class. */
public class ParallelClassLoading {
    static class Racing extends ClassLoader {
        static { registerAsParallelCapable(); }

        final Map<String, byte[]> classes = Assembler.assemble(
            "class public A extends B implements I | class public B extends C | class public C implements I |"
                + "class interface I");
        final AtomicInteger definitions = new AtomicInteger();

        @Override protected Class<?> findClass(String name) {
            definitions.incrementAndGet();
            Thread.yield();
            return defineClass(name, classes.get(name), 0, classes.get(name).length);
        }
    }

    public static void main(String[] args) throws Throwable {
        ExecutorService pool = Executors.newFixedThreadPool(4);
        for (int round = 0; round < 10; round++) {
            Racing loader = new Racing();
            List<Callable<Class<?>>> tasks = new ArrayList<>();
            for (String name : List.of("A", "C", "A", "B", "I", "A")) {
                tasks.add(() -> Class.forName(name, true, loader));
            }
            Set<Class<?>> distinct = new HashSet<>();
            for (Future<Class<?>> result : pool.invokeAll(tasks)) distinct.add(result.get());
            line(distinct.size(), loader.definitions);
        }
        pool.shutdown();
    }
}
