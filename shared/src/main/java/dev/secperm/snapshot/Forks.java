package dev.secperm.snapshot;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The folders at which the paths of same-named objects diverge, such as the parent of {@code dev/} and {@code prod/}.
 * Only there does a file's path decide which copy it gets.
 */
final class Forks {
    private final Set<List<String>> forks = new HashSet<>();
    private final Set<List<String>> branches = new HashSet<>();

    void add(Copies copies) {
        Set<List<String>> passed = new HashSet<>();
        copies.all().forEach(copy -> {
            List<String> steps = Copies.steps(copy.file());
            for (int depth = 0; depth <= steps.size(); depth++) {
                List<String> start = steps.subList(0, depth);
                branches.add(start);
                if (!passed.add(start)) {
                    forks.add(start);
                }
            }
        });
    }

    boolean none() {
        return forks.isEmpty();
    }

    /** How many steps of a path matter. Files whose paths agree that far get the same copy of everything. */
    int decisive(List<String> steps) {
        int depth = 0;
        while (depth < steps.size()
                && forks.contains(steps.subList(0, depth))
                && branches.contains(steps.subList(0, depth + 1))) {
            depth++;
        }
        return depth;
    }
}
