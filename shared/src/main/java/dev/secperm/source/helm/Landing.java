package dev.secperm.source.helm;

import dev.secperm.manifest.Node;
import dev.secperm.manifest.Pointer;
import java.util.List;

/**
 * A place in a rendered object that a key feeds.
 *
 * @param object the object's index in the rendering
 * @param lost the chart's own fields or items there, which go as soon as the key has any
 * @param gates booleans that must be true for it
 */
record Landing(Pointer key, Form form, int object, Pointer path, Node lost, List<Pointer> gates) {
    /** From the surest to the least sure. */
    enum Form {
        SCALAR,
        /** The key's fields are fields there. */
        FIELDS,
        /** The key's items are items there. */
        ITEMS,
        /** Each of the key's fields is an item there, as name and value. */
        ENTRIES,
        /** Each of the key's items becomes one there, of those fields that the template picks. */
        PICKED_ITEMS
    }
}
