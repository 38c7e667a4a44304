package dev.lakelet;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Overlaps calls that mostly wait for a service. No work is still going on when a method returns or throws. */
public final class Parallel {
    private static final int WIDTH = 16;

    /** One more than there are cores, since each waits for the store now and then. Memory sets the upper bound. */
    public static final int BUSY_WIDTH = Math.min(8, Runtime.getRuntime().availableProcessors() + 1);

    private Parallel() {}

    /** The results in the items' order. The first failure in that order is thrown, and later items may be skipped. */
    public static <T, R> List<R> map(Collection<T> items, Function<T, R> work) {
        return map(items, WIDTH, work);
    }

    /** The same for work that keeps a core busy. */
    public static <T, R> List<R> onCores(Collection<T> items, Function<T, R> work) {
        return map(items, BUSY_WIDTH, work);
    }

    private static <T, R> List<R> map(Collection<T> items, int width, Function<T, R> work) {
        if (items.size() <= 1) {
            return items.stream().map(work).toList();
        }
        try (ExecutorService threads = Executors.newFixedThreadPool(Math.min(width, items.size()))) {
            List<Future<R>> futures = items.stream()
                    .map(item -> threads.submit(() -> work.apply(item)))
                    .toList();
            try {
                List<R> results = new ArrayList<>();
                for (Future<R> future : futures) {
                    results.add(await(future));
                }
                return results;
            } finally {
                futures.forEach(future -> future.cancel(false));
            }
        }
    }

    /** Each item's results, one after the other. */
    public static <T, R> List<R> flatMap(Collection<T> items, Function<T, Stream<R>> work) {
        return map(items, item -> work.apply(item).toList()).stream()
                .flatMap(List::stream)
                .toList();
    }

    public static <T> void forEach(Collection<T> items, Consumer<T> work) {
        map(items, item -> {
            work.accept(item);
            return item;
        });
    }

    private static <R> R await(Future<R> future) {
        try {
            return future.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted", e);
        } catch (ExecutionException e) {
            switch (e.getCause()) {
                case RuntimeException cause -> throw cause;
                case Error cause -> throw cause;
                case null, default -> throw new IllegalStateException(e);
            }
        }
    }
}
