package dev.secperm.finding.rules;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.ShellWords;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Severity;
import dev.secperm.knowledge.KnownOperator;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.EmbeddedPods;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An object makes pods that secperm cannot see. */
public final class NotJudged {
    public static final FindingType TYPE =
            FindingType.of("not-judged", Severity.WARNING, "an object makes pods that secperm cannot see");

    private NotJudged() {}

    /** For an object with no complete pod template. Null if it is not seen to make pods. */
    public static @Nullable Finding of(Resource object) {
        if (object.kind() != null || !EmbeddedPods.suggested(object)) {
            return null;
        }
        KnownOperator known = KnownOperator.find(object);
        boolean chart = known != null && known.chart();
        String live = "`" + ShellWords.line(command(object, known)) + "` judges its live pods.";
        return Finding.of(
                        TYPE,
                        known == null ? "it seems to make pods, and they were not judged" : "its pods were not judged")
                .at(object.body().at())
                .because(
                        chart
                                ? Cause.derived("it names a chart or a source that was not rendered")
                                : known == null
                                        ? Cause.of(
                                                "it has fields of a pod, but no complete pod template",
                                                Evidence.SUSPECTED)
                                        : Cause.derived(
                                                "its operator writes the pods, and this object does not show them"))
                .cure(
                        chart
                                ? live
                                        + "\nbefore it is deployed, `kubectl secperm explain -R -f REPOSITORY` renders a HelmRelease or an Application, and --chart any chart."
                                : live);
    }

    /** For a Flux or Argo CD object whose chart or source could not be rendered. */
    public static Finding unrendered(Resource object, String reason) {
        return Finding.of(TYPE, "what it deploys was not judged: " + reason)
                .at(object.body().at())
                .because(Cause.derived("it names a chart or a source that could not be rendered"))
                .cure("`" + ShellWords.line(command(object, KnownOperator.find(object))) + "` judges its live pods.");
    }

    /** For a policy whose impact was asked for. */
    public static Finding unevaluated(Resource policy, String reason, int workloads) {
        return Finding.of(
                        TYPE,
                        "what it does to " + workloads + (workloads == 1 ? " workload" : " workloads")
                                + " was not judged")
                .at(policy.body().at())
                .because(Cause.derived(reason))
                .cure(
                        "apply it in a test cluster, and run this there: `kubectl secperm explain -f FILE --dry-run=server`.");
    }

    private static List<String> command(Resource object, @Nullable KnownOperator known) {
        Mapping spec = object.body().get("spec") instanceof Mapping fields ? fields : Mapping.EMPTY;
        String namespace = Stream.of(
                        spec.get("targetNamespace"),
                        Pointer.of("destination", "namespace").in(spec))
                .filter(Node.Text.class::isInstance)
                .map(Nodes::display)
                .findFirst()
                .orElse(object.ref().namespace());
        String name = spec.get("releaseName") instanceof Node.Text release
                ? release.value()
                : known != null
                                && known.chart()
                                && spec.has("targetNamespace")
                                && object.ref().kind().equals("HelmRelease")
                        ? namespace + "-" + object.ref().name()
                        : object.ref().name();
        return Stream.of(
                        List.of("kubectl", "secperm", "explain", "pod"),
                        namespace.isEmpty() || object.ref().kind().equals("ApplicationSet")
                                ? List.of("-A")
                                : List.of("-n", namespace),
                        known == null || known.selector().isEmpty()
                                ? List.<String>of()
                                : List.of("-l", known.selector().replace("NAME", name)))
                .flatMap(List::stream)
                .toList();
    }
}
