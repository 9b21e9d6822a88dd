package dev.secperm.snapshot;

import dev.secperm.manifest.Resource;
import org.jspecify.annotations.Nullable;

/** What a snapshot knows of one object. */
public sealed interface Lookup {
    record Found(Resource resource) implements Lookup {}

    /** The cluster said that there is no such object. */
    record Absent() implements Lookup {}

    /** Nobody was asked: the input need not hold everything that exists. */
    record NotGiven() implements Lookup {}

    /** The cluster would not say. The reason completes "it ...". */
    record Withheld(String reason) implements Lookup {}

    default @Nullable Resource orNull() {
        return this instanceof Found found ? found.resource() : null;
    }
}
