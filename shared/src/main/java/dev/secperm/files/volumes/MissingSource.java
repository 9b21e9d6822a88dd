package dev.secperm.files.volumes;

import dev.secperm.manifest.Field;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.NearMiss;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * An object, or a key of one, that a pod needs and that is not there.
 *
 * @param certain false if only a near miss suggests that it is missing
 * @param meant the name or key that was probably meant
 * @param namesake an object of that name in another namespace
 */
public record MissingSource(
        ObjectRef object,
        @Nullable String key,
        Field<String> written,
        boolean certain,
        @Nullable String meant,
        @Nullable ObjectRef namesake) {
    /** Null unless the lookup shows, or a near miss suggests, that the object is missing. */
    static @Nullable MissingSource ofObject(Snapshot snapshot, Query query, Field<String> written) {
        Lookup lookup = snapshot.find(query);
        if (lookup instanceof Lookup.Found || lookup instanceof Lookup.Withheld || snapshot.creatorOf(query) != null) {
            return null;
        }
        if (lookup instanceof Lookup.Absent) {
            snapshot.find(Query.all(query.kind(), query.namespace()));
        }
        String meant = NearMiss.among(snapshot.namesBeside(query), query.name());
        Resource namesake = snapshot.namesake(query);
        boolean certain = lookup instanceof Lookup.Absent;
        return certain || meant != null || namesake != null
                ? new MissingSource(
                        query.ref(), null, written, certain, meant, namesake == null ? null : namesake.ref())
                : null;
    }
}
