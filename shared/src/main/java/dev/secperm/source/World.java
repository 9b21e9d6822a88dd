package dev.secperm.source;

import dev.secperm.source.text.Edited;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** A source that is judged by itself, with the means to read it again once files have been changed. */
public final class World {
    private final Source source;
    private final Set<String> files;
    private final Function<Draft, Source> reader;
    private final Map<Map<String, Edited>, Source> drafted = new ConcurrentHashMap<>();

    /** The further files are those that lead to this source, such as the one with its HelmRelease. */
    public World(Draft draft, Set<String> further, Function<Draft, Source> reader) {
        this.source = reader.apply(draft);
        this.files = new HashSet<>(further);
        this.reader = reader;
        files.addAll(source.files());
    }

    public Source source() {
        return source;
    }

    public Set<String> files() {
        return Collections.unmodifiableSet(files);
    }

    /** The very same source for drafts that differ only in other files. */
    public Source in(Draft draft) {
        Map<String, Edited> relevant = new HashMap<>(draft.edits());
        if (Collections.disjoint(files, relevant.keySet())) {
            return source;
        }
        relevant.entrySet()
                .removeIf(edit ->
                        !files.contains(edit.getKey()) && !edit.getValue().isNew());
        if (!drafted.containsKey(relevant)) {
            drafted.putIfAbsent(relevant, reader.apply(draft));
        }
        return Objects.requireNonNull(drafted.get(relevant));
    }
}
