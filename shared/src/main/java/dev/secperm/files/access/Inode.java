package dev.secperm.files.access;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Reading;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** What is known of one file's {@link Stat}, and the steps that made it so. */
public record Inode(List<Reading<Stat>> readings, List<Cause> because) {
    public static Inode of(Stat stat, Cause cause) {
        return new Inode(List.of(Reading.certain(stat)), List.of(cause));
    }

    public static Inode unknown(Stat.Type type, Cause cause) {
        return of(Stat.unknown(type), cause);
    }

    public Stat stat() {
        return Reading.reported(readings).value();
    }

    public Inode because(List<Cause> causes) {
        return new Inode(readings, Lists.join(because, causes));
    }

    public Inode change(UnaryOperator<Stat> step, Cause cause) {
        return change(step, List.of(cause));
    }

    public Inode change(UnaryOperator<Stat> step, List<Cause> causes) {
        return new Inode(
                Lists.map(readings, reading -> reading.with(step.apply(reading.value()))), Lists.join(because, causes));
    }

    /** The same file, now known only if these conditions hold. */
    public Inode assuming(List<Condition> conditions) {
        if (conditions.isEmpty()) {
            return this;
        }
        List<Reading<Stat>> weakened = new ArrayList<>();
        weakened.add(Reading.certain(Stat.unknown(stat().type())));
        for (Reading<Stat> reading : readings) {
            weakened.add(new Reading<>(
                    reading.value(),
                    reading.evidence().weakest(Evidence.ASSUMED),
                    Lists.join(reading.conditions(), conditions)));
        }
        return new Inode(weakened, because);
    }

    public Inode assuming(Condition condition) {
        return assuming(List.of(condition));
    }

    /** Adds a guess, which no report shows as the file's state but which can raise a warning. */
    public Inode perhaps(Condition condition, Stat guess) {
        return new Inode(
                Lists.plus(readings, Reading.reported(readings).given(condition, Evidence.SUSPECTED, guess)), because);
    }

    /** A change after which earlier guesses are worthless. */
    public Inode obscure(UnaryOperator<Stat> step, Cause cause) {
        List<Reading<Stat>> firm = readings.stream()
                .filter(reading -> reading.evidence() != Evidence.SUSPECTED)
                .toList();
        return new Inode(firm, because).change(step, cause);
    }
}
