package dev.secperm.source.gitops;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.source.Disk;
import dev.secperm.source.World;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One Flux or Argo CD object, and the world that it deploys or the reason why that is not known. */
final class Deployed {
    final Resource object;
    final @Nullable Deployed parent;
    /** The folder of the object that the chain starts with. What starts in one folder is taken to be one cluster. */
    final String cluster;

    final Checkout checkout;

    @Nullable
    World world;

    List<Resource> objects = List.of();
    String failure = "";

    Deployed(Resource object, @Nullable Deployed parent, Checkout checkout) {
        this.object = object;
        this.parent = parent;
        this.checkout = checkout;
        this.cluster = parent == null ? Disk.folderOf(object.file()) : parent.cluster;
    }

    /** The nearest first. */
    List<Deployed> ancestors() {
        return parent == null ? List.of() : Lists.join(List.of(parent), parent.ancestors());
    }

    /** Whether it reads ConfigMaps or Secrets, which something else may have to make first. */
    boolean waits() {
        return Stream.of(Pointer.of("spec", "valuesFrom"), Pointer.of("spec", "postBuild", "substituteFrom"))
                .anyMatch(field -> field.in(object.body()) != null);
    }

    List<String> dependsOn() {
        return Pointer.of("spec", "dependsOn").in(object.body()) instanceof Node.Sequence list
                ? Lists.map(list.items(), Pointer.of("name")::textIn)
                : List.of();
    }

    /** Whether the other object is this one or an ancestor, as when an app of apps lists itself. Following it would loop. */
    boolean isOrComesFrom(Resource other) {
        return Lists.any(
                Lists.plus(ancestors(), this),
                each -> each.object.ref().kind().equals(other.ref().kind())
                        && each.object.ref().name().equals(other.ref().name())
                        && (each.object.ref().equals(other.ref()) || each.object.namespaceAssumed()));
    }
}
