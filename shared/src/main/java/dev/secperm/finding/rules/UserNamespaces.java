package dev.secperm.finding.rules;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.files.PodFiles;
import dev.secperm.files.volumes.Backing;
import dev.secperm.files.volumes.VolumeState;
import dev.secperm.finding.Finding;
import dev.secperm.manifest.Field;
import dev.secperm.workload.PodSecurity;
import dev.secperm.workload.Workload;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What a pod with {@code hostUsers: false} cannot have: host namespaces, block devices, high ids and NFS volumes. */
final class UserNamespaces {
    private static final long HIGHEST_MAPPED_ID = 65_535;

    private UserNamespaces() {}

    static void check(PodFiles pod, Consumer<Finding> report) {
        Workload workload = pod.workload();
        Field<Boolean> asked = Objects.requireNonNull(workload.spec().flag("hostUsers"));
        Cause own = Cause.written("hostUsers: false gives the pod a user namespace of its own", asked);
        Stream.concat(
                        Stream.of("hostPID", "hostIPC", "hostNetwork").filter(workload.spec()::isTrue),
                        workload.containers().stream()
                                .filter(container ->
                                        !container.node().list("volumeDevices").isEmpty())
                                .map(container -> "volumeDevices"))
                .filter(field -> !workload.resource().stored())
                .limit(1)
                .forEach(field -> report.accept(Finding.of(
                                FeatureUnavailable.TYPE,
                                "the API server will reject " + field + " beside hostUsers: false")
                        .keyedBy(field)
                        .at(asked.at())
                        .provided(Premise.GATE_OFF.unless(
                                !field.equals("hostNetwork") || !pod.version().atLeast(35),
                                "UserNamespacesHostNetworkSupport"))
                        .because(own)
                        .cure("remove one of the two.")));
        ids(workload)
                .filter(id -> id.value() > HIGHEST_MAPPED_ID)
                .limit(1)
                .forEach(id -> report.accept(Finding.of(
                                FeatureUnavailable.TYPE,
                                "the container will not start: " + id.name() + " " + id.value()
                                        + " lies outside the user namespace")
                        .keyedBy(id.name())
                        .at(id.at())
                        .provided(Premise.USUAL_ID_RANGE.of())
                        .because(own)
                        .because(Cause.derived("it maps the ids 0 to " + HIGHEST_MAPPED_ID))
                        .because(Cause.written("the pod asks for a higher one", id))
                        .cure("use an id of at most " + HIGHEST_MAPPED_ID + ", or remove hostUsers: false.")));
        for (VolumeState volume :
                Lists.filter(pod.volumes(), any -> any.backing().is(Backing.Trait.NFS))) {
            report.accept(Finding.of(
                            FeatureUnavailable.TYPE,
                            "the container will not start: under hostUsers: false, "
                                    + volume.backing().label() + " cannot be mounted")
                    .onVolume(volume.name())
                    .at(asked.at())
                    .because(own)
                    .because(Cause.derived("every volume then needs an idmapped mount"))
                    .because(Cause.written(
                                    "volume " + volume.name() + " is on NFS, which has no idmapped mounts",
                                    volume.volume().source().at())
                            .graded(Evidence.DERIVED))
                    .cure("use storage with ext4, xfs or btrfs, or remove hostUsers: false."));
        }
    }

    private static Stream<Field<Long>> ids(Workload workload) {
        PodSecurity pod = workload.security();
        return Stream.of(
                        workload.containers().stream()
                                .flatMap(container -> Stream.of(container.runAsUser(pod), container.runAsGroup(pod))),
                        Stream.ofNullable(pod.fsGroup()),
                        pod.supplementalGroups().stream())
                .flatMap(ids -> ids)
                .filter(Objects::nonNull);
    }
}
