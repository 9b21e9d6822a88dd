package dev.secperm.files.volumes;

import dev.secperm.manifest.Field;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * An object, or a key of one, that a volume needs and that is not there.
 *
 * @param certain false if only a near miss suggests that it is missing
 * @param meant what was probably meant, as it would stand in a sentence
 */
public record MissingSource(
        ObjectRef object,
        @Nullable String key,
        Field<String> written,
        boolean certain,
        @Nullable String meant) {

    /** Null unless the lookup shows, or a near miss suggests, that the object is missing. */
    static @Nullable MissingSource ofObject(Snapshot snapshot, Query query, Field<String> written) {
        Lookup lookup = snapshot.find(query);
        if (lookup instanceof Lookup.Found || lookup instanceof Lookup.Withheld) {
            return null;
        }
        String near = snapshot.nearMiss(query);
        Resource namesake = snapshot.namesake(query);
        String meant = near;
        if (near == null && namesake != null) {
            meant = namesake.ref().display() + ", which a pod in another namespace cannot mount";
        }
        boolean certain = lookup instanceof Lookup.Absent;
        return certain || meant != null ? new MissingSource(query.ref(), null, written, certain, meant) : null;
    }
}
