package dev.secperm.source.gitops;

import dev.secperm.manifest.Resource;
import dev.secperm.source.World;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the Flux and Argo CD objects of some files lead to.
 *
 * @param top what becomes of those objects that stand in the files themselves
 * @param built the files that went into a world, and so are not judged as they stand
 */
public record Followed(List<Branch> branches, Outcomes top, Set<String> built) {
    public static final Followed NOTHING = new Followed(List.of(), Outcomes.NONE, Set.of());

    /** A world, with the objects that exist before it, and what becomes of the Flux and Argo CD objects in it. */
    public record Branch(World world, List<Resource> context, Outcomes outcomes) {}

    /** The reason for each object that was followed: empty if it was rendered. */
    public record Outcomes(Map<List<Object>, String> reasons) {
        public static final Outcomes NONE = new Outcomes(Map.of());

        /** An edit may move an object within its file, so the key is its name and file, and not its position. */
        static List<Object> keyOf(Resource object) {
            return List.of(object.ref(), object.file());
        }

        /** Null if the object was not followed. */
        public @Nullable String of(Resource object) {
            return reasons.isEmpty() ? null : reasons.get(keyOf(object));
        }
    }
}
