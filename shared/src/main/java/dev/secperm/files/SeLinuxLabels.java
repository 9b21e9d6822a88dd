package dev.secperm.files;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Derivation;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Container;
import dev.secperm.workload.Pods;
import dev.secperm.workload.Volume;
import dev.secperm.workload.Workload;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The SELinux levels with which pods use a claim, as far as their objects show. */
public final class SeLinuxLabels {
    /**
     * One container's mount of a volume.
     *
     * @param level null if it names none, so that the runtime picks one for its pod
     * @param recursive whether its pod asks for relabelling, even where the volume could be mounted with a label
     */
    public record Use(
            Resource owner,
            String container,
            String subPath,
            @Nullable Field<String> level,
            boolean recursive) {
        /** The order of a level's categories does not matter. */
        public boolean sameLevel(Use other) {
            return level != null && other.level != null && parts(level).equals(parts(other.level));
        }

        private static Set<String> parts(Field<String> level) {
            return new TreeSet<>(List.of(level.value().split("[:,]", -1)));
        }
    }

    /** By claim name. Stored pods are compared with stored pods, and templates with templates. */
    private record ByClaim(String namespace, boolean stored) implements Derivation<Map<String, List<Use>>> {
        @Override
        public Map<String, List<Use>> from(Snapshot snapshot) {
            Map<String, List<Use>> uses = new HashMap<>();
            if (stored) {
                snapshot.find(Query.all(Kind.POD, namespace));
            }
            List<Resource> objects = Stream.of(Kind.values())
                    .filter(kind -> stored ? kind == Kind.POD : kind.runsPods())
                    .flatMap(kind -> snapshot.everyCopy(kind, namespace).stream())
                    .toList();
            for (Resource object : Lists.filter(
                    objects,
                    any -> (stored || any.controller() == null)
                            && !List.of("Succeeded", "Failed")
                                    .contains(any.status().text("phase", "")))) {
                try {
                    Workload workload = Workload.of(object);
                    workload.volumes().stream()
                            .filter(volume -> !claim(volume).isEmpty())
                            .forEach(volume -> uses.merge(claim(volume), of(workload, volume), Lists::join));
                } catch (BadInputException e) {
                    // It gets its own error, and runs no pod.
                }
            }
            return uses;
        }
    }

    private SeLinuxLabels() {}

    /** The mounts of a volume by this pod's confined containers. */
    public static List<Use> of(Workload workload, Volume volume) {
        boolean recursive =
                Pods.context(workload.pod()).text("seLinuxChangePolicy", "").equals("Recursive");
        return workload.containers().stream()
                .filter(container -> confined(workload, container))
                .flatMap(container -> container.mounts().stream()
                        .filter(mount -> mount.volume().equals(volume.name()))
                        .map(mount -> new Use(
                                workload.resource(),
                                container.name(),
                                mount.subPath() == null ? "" : mount.subPath().value(),
                                options(workload, container).textField("level"),
                                recursive)))
                .toList();
    }

    /**
     * Other pods' mounts of the same claim that pass the test. The test comes first, so that duplicate objects count
     * as ambiguous only if they matter.
     */
    public static Stream<Use> others(Workload workload, Volume volume, Snapshot snapshot, Predicate<Use> wanted) {
        return claim(volume).isEmpty()
                ? Stream.empty()
                : snapshot
                        .derived(new ByClaim(workload.namespace(), workload.stored()))
                        .getOrDefault(claim(volume), List.of())
                        .stream()
                        .filter(use -> !use.owner.ref().equals(workload.ref())
                                && wanted.test(use)
                                && snapshot.means(use.owner));
    }

    public static boolean confined(Workload workload, Container container) {
        return !container.securityContext().isTrue("privileged")
                && !options(workload, container).text("type", "").equals("spc_t")
                && !(Pods.onOpenShift(workload.pod())
                        && (workload.spec().isTrue("hostPID") || workload.spec().isTrue("hostIPC")));
    }

    /** A container's options replace the pod's. */
    public static Mapping options(Workload workload, Container container) {
        return (container.securityContext().has("seLinuxOptions")
                        ? container.securityContext()
                        : Pods.context(workload.pod()))
                .mapping("seLinuxOptions");
    }

    private static String claim(Volume volume) {
        return volume.type().equals("persistentVolumeClaim") ? volume.source().text("claimName", "") : "";
    }
}
