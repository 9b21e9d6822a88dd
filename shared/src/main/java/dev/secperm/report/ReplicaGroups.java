package dev.secperm.report;

import dev.secperm.admission.blame.ChangeRecord;
import dev.secperm.admission.scc.PolicySelection;
import dev.secperm.crash.FileErrors;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.IgnoreAnnotation;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Owners;
import dev.secperm.workload.PodStatus;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Takes a cluster's pods one by one, and keeps one of each set that must come out alike. */
public final class ReplicaGroups {

    private record Group(Resource first, List<String> names) {}

    private final Map<List<Object>, Group> groups = new LinkedHashMap<>();

    public void add(Resource pod) {
        groups.computeIfAbsent(likeness(pod), key -> new Group(pod, new ArrayList<>()))
                .names
                .add(pod.ref().name());
    }

    public List<Resource> representatives() {
        return groups.values().stream().map(Group::first).toList();
    }

    /** Names each explanation after its workload. Replicas that differ, as those with claims of their own do, join where their findings agree. */
    public Report fold(Report report, Snapshot snapshot) {
        Map<ObjectRef, List<String>> names = groups.values().stream()
                .collect(Collectors.toMap(group -> group.first.ref(), Group::names, Lists::join));
        Map<List<Object>, WorkloadReport> folded = new LinkedHashMap<>();
        for (WorkloadReport pod : report.workloads()) {
            Resource owner = Owners.of(pod.workload().resource(), snapshot);
            List<Object> outcome = List.of(
                    owner.ref(),
                    String.valueOf(pod.stuck()),
                    pod.findings().stream()
                            .map(finding -> List.of(finding.severity(), finding.key()))
                            .toList());
            Objects.requireNonNull(folded.computeIfAbsent(
                                    outcome, key -> pod.standingFor(new Replicas(owner, new ArrayList<>())))
                            .replicas())
                    .pods()
                    .addAll(names.getOrDefault(pod.workload().ref(), List.of()));
        }
        return report.withWorkloads(List.copyOf(folded.values()));
    }

    /** All that an explanation depends on, less the node and the names that are made for each pod. */
    public static List<Object> likeness(Resource pod) {
        ObjectRef controller = pod.controller();
        if (controller == null) {
            return List.of(pod.ref());
        }
        Mapping spec = pod.spec().with("nodeName", null).with("hostname", null).with("affinity", null);
        List<String> states = Stream.of("initContainerStatuses", "containerStatuses")
                .flatMap(list -> pod.status().mappings(list).stream())
                .map(status -> FileErrors.failing(status)
                        + PodStatus.waitingReason(status)
                        + Nodes.display(status.get("user")))
                .toList();
        List<String> marks = Stream.of(
                        IgnoreAnnotation.ANNOTATION,
                        ChangeRecord.ANNOTATION,
                        PolicySelection.annotation(Kind.SCC),
                        PolicySelection.annotation(Kind.PSP))
                .map(name -> Objects.toString(pod.annotation(name), ""))
                .toList();
        return List.of(
                controller,
                pod.labels().text("controller-revision-hash", ""),
                marks,
                states,
                pod.status().text("phase", ""),
                withoutTokenName(spec));
    }

    private static String withoutTokenName(Mapping spec) {
        String text = JsonWriter.text(spec);
        return spec.mappings("volumes").stream()
                .map(volume -> volume.text("name", ""))
                .filter(name -> name.startsWith("kube-api-access-"))
                .findFirst()
                .map(name -> text.replace(name, ""))
                .orElse(text);
    }
}
