package dev.secperm.grant;

import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a set of workloads needs.
 *
 * @param changes objects of the input, as they must become
 */
public record Plan(List<Addition> additions, List<Map.Entry<Resource, Mapping>> changes, List<String> notes) {
    /** A new object. {@code uses} is the need whose policy it grants, and null for an account or a copied binding. */
    public record Addition(Resource object, @Nullable RequiredPolicy uses) {}
}
