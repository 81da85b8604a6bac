import static support.Show.attempt;
import static support.Show.line;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;
import java.util.concurrent.RecursiveTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Pools, timers, completable futures, fork/join and parallel streams. */
public class ExecutorsAndFutures {
    static class Sum extends RecursiveTask<Long> {
        final int from, to;

        Sum(int from, int to) {
            this.from = from;
            this.to = to;
        }

        @Override protected Long compute() {
            if (to - from < 100) return LongStream.range(from, to).sum();
            ForkJoinTask<Long> left = new Sum(from, (from + to) / 2).fork();
            return new Sum((from + to) / 2, to).compute() + left.join();
        }
    }

    public static void main(String[] args) throws Throwable {
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(2);
        line(pool.schedule(() -> "later", 5, TimeUnit.MILLISECONDS).get());
        attempt("a failed task", () -> pool.submit(() -> 1 / args.length).get());
        Future<?> never = pool.schedule(() -> 1, 1, TimeUnit.HOURS);
        attempt("a timeout", () -> never.get(1, TimeUnit.MILLISECONDS));
        never.cancel(true);
        line(CompletableFuture.supplyAsync(() -> 6).thenCombineAsync(CompletableFuture.supplyAsync(() -> 7, pool),
            (a, b) -> a * b)
            .thenApply(value -> value / args.length).exceptionally(thrown -> -1).get());
        pool.shutdownNow();
        line(pool.awaitTermination(20, TimeUnit.SECONDS), new ForkJoinPool(3).invoke(new Sum(0, 5000)));
        line(IntStream.range(0, 2000).parallel().filter(n -> n % 3 == 0).boxed().toList().hashCode());
    }
}
