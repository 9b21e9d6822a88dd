package dev.secperm.admission.podsecurity;

import dev.secperm.admission.plugin.AdmissionPlugin;
import dev.secperm.admission.request.Remark;
import dev.secperm.admission.request.Review;
import dev.secperm.admission.request.Violation;
import dev.secperm.evidence.Cause;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.KubernetesVersion;
import java.util.List;

/** Refuses a new pod that fails its namespace's {@code enforce} level, and warns of its {@code warn} level. */
public final class PodSecurityPlugin implements AdmissionPlugin {
    public static final int ON_BY_DEFAULT_SINCE = 23;

    @Override
    public void validate(Review review) {
        Resource namespace = review.request().createsPod() ? review.namespace() : null;
        KubernetesVersion server = review.snapshot().version();
        if (namespace == null || !server.atLeast(ON_BY_DEFAULT_SINCE)) {
            return;
        }
        PodSecurityLevel enforced = PodSecurityLevel.of(namespace, "enforce", "restricted", server);
        List<Violation> violations = enforced.check(review.object());
        Field<String> label = namespace.labels().textField(PodSecurityLevel.LABEL + "enforce");
        if (label != null && !violations.isEmpty()) {
            Cause cause = Cause.written(namespace.ref().display() + " enforces the level " + enforced.level(), label)
                    .in(namespace.ref());
            review.refuse(
                    namespace.ref(), "Pod Security level " + enforced.level() + " refuses", violations, List.of(cause));
            return;
        }
        PodSecurityLevel warned = PodSecurityLevel.of(namespace, "warn", "privileged", server);
        warned.check(review.object()).forEach(violation -> {
            review.warn("Pod Security level " + warned.level() + " will warn: " + violation.text());
            review.remark(new Remark.FailedCheck(namespace.ref(), Remark.Action.WARN, violation.text(), ""));
        });
    }
}
