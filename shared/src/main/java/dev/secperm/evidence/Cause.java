package dev.secperm.evidence;

import dev.secperm.manifest.Field;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Provenance;
import org.jspecify.annotations.Nullable;

/** One link in the chain that explains a fact. The field is the one that it cites, if any. */
public record Cause(
        String text,
        Evidence evidence,
        @Nullable ObjectRef object,
        @Nullable Provenance source,
        @Nullable Field<?> field) {

    public static Cause of(String text, Evidence evidence) {
        return new Cause(text, evidence, null, null, null);
    }

    public static Cause derived(String text) {
        return of(text, Evidence.DERIVED);
    }

    public static Cause assumed(String text) {
        return of(text, Evidence.ASSUMED);
    }

    public static Cause assumed(Condition habit) {
        return assumed(habit.text());
    }

    public static Cause written(String text, Field<?> field) {
        return field.at() instanceof Attribution by
                ? by.cause("set " + field.name() + " " + field.spelling())
                : new Cause(text, Evidence.OBSERVED, null, field.at(), field);
    }

    public static Cause written(String text, @Nullable Provenance source) {
        return new Cause(text, Evidence.OBSERVED, null, source, null);
    }

    public Cause in(@Nullable ObjectRef holder) {
        return source instanceof Attribution ? this : new Cause(text, evidence, holder, source, field);
    }

    public Cause graded(Evidence grade) {
        return new Cause(text, grade, object, source, field);
    }
}
