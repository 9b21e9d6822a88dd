package dev.secperm.admission.request;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.snapshot.Schema;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a policy demands of a user or group id. */
public record IdRule(Strategy strategy, List<Range> ranges) {
    public static final IdRule ANY = new IdRule(Strategy.RUN_AS_ANY, List.of());

    public enum Strategy {
        RUN_AS_ANY,
        MUST_RUN_AS,
        MAY_RUN_AS,
        MUST_RUN_AS_NON_ROOT
    }

    public record Range(long min, long max) {
        public static Range of(Mapping range) {
            Field<Long> min = range.number("min");
            Field<Long> max = range.number("max");
            Range read = new Range(min == null ? 0 : min.value(), max == null ? 0 : max.value());
            if (read.min < 0 || read.min > read.max) {
                throw new BadInputException(range.at(), "a range needs 0 <= min <= max");
            }
            return read;
        }

        public boolean holds(long id) {
            return id >= min && id <= max;
        }

        @Override
        public String toString() {
            return min == max ? Long.toString(min) : min + "-" + max;
        }
    }

    /** Reads {@code rule} and {@code ranges}. A user may be MustRunAsNonRoot. */
    public static IdRule of(Mapping node, boolean user) {
        String rule = user
                ? Schema.choice(node, "rule", "RunAsAny", "MustRunAs", "MayRunAs", "MustRunAsNonRoot")
                : Schema.choice(node, "rule", "RunAsAny", "MustRunAs", "MayRunAs");
        Strategy strategy =
                Strategy.valueOf(rule.replaceAll("(?<=.)(?=[A-Z])", "_").toUpperCase(Locale.ROOT));
        IdRule read = new IdRule(
                strategy, node.mappings("ranges").stream().map(Range::of).toList());
        if (read.ranged() && read.ranges.isEmpty()) {
            throw new BadInputException(node.at(), rule + " needs at least one range");
        }
        return read;
    }

    public boolean is(Strategy other) {
        return strategy == other;
    }

    private boolean ranged() {
        return is(Strategy.MUST_RUN_AS) || is(Strategy.MAY_RUN_AS);
    }

    /** The id that an unset field gets; null if it stays unset. */
    public @Nullable Long defaultId() {
        return is(Strategy.MUST_RUN_AS) ? ranges.get(0).min() : null;
    }

    /** The pod with the default at this path, if that is unset. {@code supplementalGroups} gets a list. */
    public Mapping fill(Mapping pod, Pointer path) {
        Long id = defaultId();
        if (id == null || !ids(pod, path).isEmpty()) {
            return pod;
        }
        return path.set(pod, Nodes.of(path.last().equals("supplementalGroups") ? List.of(id) : id));
    }

    /** Null if the id or ids at this path will do. */
    public @Nullable Violation check(Mapping pod, Pointer path) {
        List<Long> ids = ids(pod, path);
        String allowed = ranges.stream().map(Range::toString).collect(Collectors.joining(" or "));
        if (ids.isEmpty()) {
            return is(Strategy.MUST_RUN_AS)
                    ? Violation.of(path, path.last() + " must be set, to " + allowed)
                            .curedBy(path.in(fill(pod, path)))
                    : null;
        }
        for (long id : ids) {
            if (ranged() && ranges.stream().noneMatch(range -> range.holds(id))) {
                long first = ranges.get(0).min();
                return Violation.of(path, path.last() + " is " + id + ", but must be " + allowed)
                        .curedBy(null)
                        .curedBy(path.last().equals("supplementalGroups") ? List.of(first) : first);
            } else if (is(Strategy.MUST_RUN_AS_NON_ROOT) && id == 0) {
                return Violation.of(path, path.last() + " must not be 0");
            }
        }
        return null;
    }

    private static List<Long> ids(Mapping pod, Pointer path) {
        Mapping holder = path.parent().mappingIn(pod);
        if (path.last().equals("supplementalGroups")) {
            return Lists.map(holder.numbers(path.last()), Field::value);
        }
        Field<Long> id = holder.number(path.last());
        return id == null ? List.of() : List.of(id.value());
    }
}
