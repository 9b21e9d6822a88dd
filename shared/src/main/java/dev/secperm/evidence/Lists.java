package dev.secperm.evidence;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Copies of short immutable lists. A stream costs many times as much, which shows where each file of each pod passes. */
public final class Lists {
    public static final int WORTH_THREADS = 50;

    private Lists() {}

    public static <T> List<T> plus(List<T> list, T item) {
        return join(list, List.of(item));
    }

    public static <T> List<T> join(List<T> first, List<T> second) {
        if (first.isEmpty() || second.isEmpty()) {
            return first.isEmpty() ? second : first;
        }
        List<T> both = new ArrayList<>(first.size() + second.size());
        both.addAll(first);
        both.addAll(second);
        return List.copyOf(both);
    }

    public static <T, R> List<R> map(List<T> list, Function<? super T, ? extends R> change) {
        if (list.size() <= 1) {
            return list.isEmpty() ? List.of() : List.of(change.apply(list.get(0)));
        }
        List<R> changed = new ArrayList<>(list.size());
        for (int i = 0; i < list.size(); i++) {
            changed.add(change.apply(list.get(i)));
        }
        return List.copyOf(changed);
    }

    public static <T> boolean any(List<T> list, Predicate<? super T> test) {
        for (int i = 0; i < list.size(); i++) {
            if (test.test(list.get(i))) {
                return true;
            }
        }
        return false;
    }

    public static <T> List<T> filter(List<T> list, Predicate<? super T> test) {
        List<T> kept = new ArrayList<>();
        for (int i = 0; i < list.size(); i++) {
            if (test.test(list.get(i))) {
                kept.add(list.get(i));
            }
        }
        return List.copyOf(kept);
    }

    /** As {@link #map}, on all cores if there are enough items to pay for starting threads. */
    public static <T, R> List<R> mapSideBySide(List<T> list, Function<? super T, R> change) {
        return mapSideBySide(list, WORTH_THREADS, change);
    }

    /** For work so costly that threads pay from fewer items on. */
    public static <T, R> List<R> mapSideBySide(List<T> list, int worthThreads, Function<? super T, R> change) {
        if (list.size() < worthThreads) {
            return map(list, change);
        }
        // Each thread takes the next item. Some items cost far more than others, so fixed shares would be uneven.
        List<R> changed = new ArrayList<>(Collections.nCopies(list.size(), null));
        AtomicInteger next = new AtomicInteger();
        IntStream.range(0, Runtime.getRuntime().availableProcessors())
                .parallel()
                .forEach(thread -> {
                    for (int i = next.getAndIncrement(); i < list.size(); i = next.getAndIncrement()) {
                        changed.set(i, change.apply(list.get(i)));
                    }
                });
        return Collections.unmodifiableList(changed);
    }

    /** "a", "a and b", "a, b and c". */
    public static String inWords(List<String> items) {
        int last = items.size() - 1;
        return last < 1
                ? String.join("", items)
                : String.join(", ", items.subList(0, last)) + " and " + items.get(last);
    }
}
