package dev.secperm.evidence;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Longer copies of the immutable lists in which causes and conditions grow. */
public final class Lists {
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
        return Collections.unmodifiableList(both);
    }
}
