package dev.secperm.engine;

import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.evidence.Unknown;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Placeholders;
import dev.secperm.report.WorkloadReport;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reports the placeholders that stand where a pod's permissions are decided. */
final class UnfilledValues {
    /** The file model follows these as unknown numbers. It takes any other field as unset. */
    private static final Set<String> NUMBERS = Set.of("runAsUser", "runAsGroup", "fsGroup", "defaultMode", "mode");

    private static final Set<String> NAMES =
            Set.of("name", "secretName", "claimName", "key", "path", "mountPath", "subPath");

    private final List<Unknown> unknowns = new ArrayList<>();
    private final Set<Condition> conditions = new LinkedHashSet<>();
    private final Workload workload;

    private UnfilledValues(Workload workload) {
        this.workload = workload;
    }

    static WorkloadReport addTo(WorkloadReport report) {
        Workload workload = report.workload();
        if (workload.resource().file().isEmpty()) {
            return report;
        }
        UnfilledValues found = new UnfilledValues(workload);
        found.search(workload.spec(), "securityContext", "volumes");
        workload.containers().forEach(container -> found.search(container.node(), "securityContext", "volumeMounts"));
        return found.unknowns.isEmpty()
                ? report
                : report.withUnknowns(found.unknowns)
                        .withFindings(Lists.map(
                                report.findings(),
                                finding -> finding.place().container() == null
                                        ? finding
                                        : finding.provided(List.copyOf(found.conditions))));
    }

    private void search(Mapping holder, String... fields) {
        for (String field : fields) {
            visit(field, holder.get(field));
        }
    }

    private void visit(String field, @Nullable Node node) {
        if (node instanceof Mapping mapping) {
            mapping.fields().forEach(this::visit);
        } else if (node instanceof Node.Sequence list) {
            list.items().forEach(item -> visit(field, item));
        } else if (Placeholders.unknown(node)) {
            unknowns.add(new Unknown(
                    workload.ref(),
                    "its " + field + ", which is a placeholder",
                    "filling that in, as `flux envsubst` does"));
            conditions.addAll(
                    Premise.PLACEHOLDER_HARMLESS.unless(NUMBERS.contains(field) || NAMES.contains(field), field));
        }
    }
}
