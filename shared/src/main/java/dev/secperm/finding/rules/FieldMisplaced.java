package dev.secperm.finding.rules;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Lists;
import dev.secperm.files.PodFiles;
import dev.secperm.files.volumes.DeclaredMode;
import dev.secperm.finding.Advice;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Rule;
import dev.secperm.finding.Severity;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.snapshot.KubernetesVersion;
import dev.secperm.workload.Container;
import dev.secperm.workload.Volume;
import dev.secperm.workload.VolumeMount;
import dev.secperm.workload.Workload;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A permission field that the API server does not know in this place, this spelling or this version. */
public final class FieldMisplaced implements Rule {
    public static final FindingType TYPE =
            FindingType.of("field-misplaced", Severity.ERROR, "a field sits where it is dropped");

    private static final int MINOR_WITH_OWNERS = 37;
    private static final Cause DROPPED = Cause.derived(
            "the API server drops a field that it does not know or, under kubectl's strict validation, refuses the object");

    @Override
    public void check(PodFiles pod, Consumer<Finding> report) {
        Workload workload = pod.workload();
        if (workload.resource().kind() != Kind.POD && workload.resource().kind() != null) {
            inspect(workload.resource().spec(), FieldPlace.ABOVE_POD, null, report);
        }
        inspect(workload.pod(), FieldPlace.ABOVE_POD, null, report);
        inspect(workload.spec(), FieldPlace.POD, null, report);
        inspect(workload.spec().mapping("securityContext"), FieldPlace.POD_CONTEXT, null, report);
        for (Container container : workload.containers()) {
            inspect(container.node(), FieldPlace.CONTAINER, container, report);
            inspect(container.securityContext(), FieldPlace.CONTAINER_CONTEXT, container, report);
            for (VolumeMount mount : container.mounts()) {
                inspect(mount.node(), FieldPlace.MOUNT, container, report);
                tooNew(mount.node(), "bindMountOptions", pod.version(), report);
            }
        }
        for (Volume volume : workload.volumes()) {
            if (!volume.type().equals(Volume.CLAIM_TEMPLATE) && volume.node() != Mapping.EMPTY) {
                inspectVolume(volume, pod.version(), report);
            }
        }
    }

    private void inspectVolume(Volume volume, KubernetesVersion version, Consumer<Finding> report) {
        Mapping source = volume.source();
        inspect(volume.node(), FieldPlace.VOLUME, null, report);
        if (volume.type().equals("emptyDir") && source.has("mode")) {
            tooNew(source, "mode", version, report);
        } else if (!DeclaredMode.takenBy(volume)) {
            inspect(source, FieldPlace.OTHER_SOURCE, null, report);
        } else {
            inspect(source, FieldPlace.PROJECTING_SOURCE, null, report);
            tooNew(source, "defaultUser", version, report);
            for (Mapping projection : DeclaredMode.projections(volume)) {
                inspect(projection, FieldPlace.PROJECTION, null, report);
                tooNew(projection, "user", version, report);
            }
            for (Mapping item : DeclaredMode.items(volume)) {
                inspect(item, FieldPlace.ITEM, null, report);
                tooNew(item, "user", version, report);
            }
        }
    }

    private void inspect(Mapping node, FieldPlace place, @Nullable Container container, Consumer<Finding> report) {
        node.fields().forEach((field, value) -> {
            if (place.proper().contains(field)) {
                return;
            }
            String respelled = place.respelled(field);
            if (value instanceof Node.Null || (respelled == null && !place.drops(field))) {
                return;
            }
            String headline = respelled == null
                    ? field + " has no effect " + place.label()
                    : field + " has no effect: field names are case-sensitive";
            Finding.Draft draft = Finding.of(TYPE, headline)
                    .keyedBy(List.of(field, place))
                    .at(value.at())
                    .because(Cause.written("there is no field " + field + " " + place.label(), value.at()))
                    .because(DROPPED);
            Advice.Change change = field.equalsIgnoreCase("fsGroup") ? Advice.Change.SET_FS_GROUP : Advice.Change.OTHER;
            report.accept((container == null ? draft : draft.in(container))
                    .cure(new Advice(change, respelled == null ? place.remedy(field) : "write " + respelled + ".")));
        });
    }

    private void tooNew(Mapping node, String field, KubernetesVersion version, Consumer<Finding> report) {
        Node value = node.get(field);
        if (value != null && !version.atLeast(MINOR_WITH_OWNERS)) {
            report.accept(Finding.of(TYPE, field + " has no effect here in Kubernetes " + version)
                    .keyedBy(field)
                    .at(value.at())
                    .because(Cause.written(
                            "the field is alpha in 1." + MINOR_WITH_OWNERS + " and unknown before", value.at()))
                    .because(DROPPED)
                    .cure("remove it or, if your cluster is newer, say so with --kubernetes-version."));
        }
    }

    /**
     * If the pod has an fsGroup in the wrong place, drops the findings that an fsGroup would cure: they are the same
     * mistake.
     */
    static List<Finding> withoutItsEffects(List<Finding> findings) {
        Predicate<Finding> wantsFsGroup = finding -> finding.advice().change() == Advice.Change.SET_FS_GROUP;
        return Lists.any(findings, finding -> finding.type() == TYPE && wantsFsGroup.test(finding))
                ? Lists.filter(findings, finding -> finding.type() == TYPE || !wantsFsGroup.test(finding))
                : findings;
    }
}
