package dev.secperm.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a webhook says to one review.
 *
 * @param refusal null if the object is admitted
 * @param by the policies that refused or changed it
 * @param findings those that the warnings tell of
 */
public record Answer(
        String uid,
        ObjectRef subject,
        @Nullable String refusal,
        List<Difference> patch,
        List<ObjectRef> by,
        List<String> warnings,
        List<Noticed> findings,
        List<WorkloadEvent> events) {
    private static final int MOST_LOGGED = 20;

    public Mapping review() {
        return Nodes.mapping(
                "apiVersion",
                "admission.k8s.io/v1",
                "kind",
                "AdmissionReview",
                "response",
                Nodes.mapping(
                        "uid",
                        uid,
                        "allowed",
                        refusal == null,
                        "status",
                        refusal == null ? null : Nodes.mapping("code", 403, "reason", "Forbidden", "message", refusal),
                        "patchType",
                        patch.isEmpty() ? null : "JSONPatch",
                        "patch",
                        patch.isEmpty()
                                ? null
                                : Base64.getEncoder()
                                        .encodeToString(JsonWriter.text(Difference.patch(patch))
                                                .getBytes(UTF_8)),
                        "warnings",
                        warnings.isEmpty() ? null : warnings));
    }

    public String outcome() {
        return refusal != null ? "refused" : patch.isEmpty() ? "admitted" : "changed";
    }

    /** Names only, so that no value of the object reaches a log. */
    public List<String> logLines() {
        String name = subject.display();
        List<String> lines = Lists.map(
                findings.subList(0, Math.min(findings.size(), MOST_LOGGED)),
                finding -> finding.severity() + "[" + finding.id() + "] in " + name);
        return Lists.map(
                by.isEmpty()
                        ? lines
                        : Lists.join(
                                List.of(outcome() + " " + name + " by "
                                        + String.join(", ", Lists.map(by, ObjectRef::display))),
                                lines),
                Warnings::plain);
    }
}
