package dev.secperm.source;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.Manifests;
import dev.secperm.manifest.Resource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The objects of a source, with the texts that they were read from, and the parts of those that could not be read. */
public record Rendering(Map<String, byte[]> texts, List<Resource> objects, List<InputError> errors) {
    public static final Rendering NOTHING = new Rendering(Map.of(), List.of(), List.of());

    public static Rendering of(Manifests read) {
        return new Rendering(read.files(), read.resources(), read.errors());
    }

    public static Rendering failed(RenderException failure) {
        return new Rendering(Map.of(), List.of(), List.of(new InputError(null, failure.reason())));
    }

    public Rendering withObjects(List<Resource> others) {
        return new Rendering(texts, others, errors);
    }

    public Rendering plus(Rendering other) {
        Map<String, byte[]> all = new LinkedHashMap<>(texts);
        all.putAll(other.texts);
        return new Rendering(all, Lists.join(objects, other.objects), Lists.join(errors, other.errors));
    }
}
