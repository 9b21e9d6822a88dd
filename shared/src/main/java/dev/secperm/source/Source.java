package dev.secperm.source;

import dev.secperm.fix.MergePatch;
import dev.secperm.fix.Repair;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Renders objects, and places changes to them where people keep them. Rendering may raise {@link RenderException}. */
public interface Source {
    /** Each value leads to the place where a person wrote it. */
    Rendering render();

    /** The same objects, without the cost of finding those places. */
    default List<Resource> objects() {
        return render().objects();
    }

    /** The objects of another rendering, which shows the values that are random. */
    default List<Resource> again() {
        return objects();
    }

    /** How often the rendered text has a key twice in one mapping. A fix must not add to that. */
    default long repeatedKeys() {
        return 0;
    }

    /** The clean names of the files that it reads. */
    Set<String> files();

    /** The ways to make all these changes, the best first. A way is only a guess until it has been rendered. */
    Stream<Draft> place(List<Repair> repairs, Draft draft);

    /** Whether the drafts of {@link #place} are known to give the wanted objects, so that they need not be rendered. */
    default boolean exact() {
        return false;
    }

    /** Whether there may be a way to give one of its objects this body. */
    default boolean reaches(Resource object, Mapping body) {
        return true;
    }

    /** A change as a merge patch that names its object as this source needs it. */
    default Mapping patch(Repair repair) {
        return MergePatch.of(repair.original(), repair.body());
    }

    /** What a change costs here, beyond what it does to the object. */
    default List<String> costs(Resource object, Mapping body) {
        return List.of();
    }

    /** What the user can do about a change that this source cannot place. */
    default Detour detour(Resource object, Mapping body) {
        return new Detour("secperm found no way to make this change in the object's source", false);
    }

    /** The advice is a sentence without its full stop. It may introduce the change as a patch. */
    record Detour(String advice, boolean withPatch) {}
}
