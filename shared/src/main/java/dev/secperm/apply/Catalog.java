package dev.secperm.apply;

import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Lookup;

/** What is known of the kinds that a snapshot does not keep. */
public interface Catalog {
    Lookup existing(Resource object);

    default String plural(Resource object) {
        return Kind.pluralOf(object.ref().kind());
    }

    /** False for a kind whose objects are in no namespace. */
    default boolean namespaced(Resource object) {
        return !object.ref().namespace().isEmpty();
    }

    /** False only if the kind is known to be missing. */
    default boolean serves(Resource object) {
        return true;
    }
}
