package dev.secperm.admission.kubewarden;

import dev.secperm.admission.plugin.Webhook;
import dev.secperm.admission.request.IdRule;
import dev.secperm.admission.request.Review;
import dev.secperm.admission.request.Violation;
import dev.secperm.admission.request.WebhookScope;
import dev.secperm.evidence.Attribution;
import dev.secperm.evidence.Truth;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.Pods;
import dev.secperm.workload.UnixPaths;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A ClusterAdmissionPolicy or AdmissionPolicy. The module is null if secperm cannot replay it. */
public record KubewardenPolicy(
        Resource resource, WebhookScope scope, @Nullable PolicyModule module) {
    private static final String HOME_NAMESPACE = "kubewarden";

    public static KubewardenPolicy of(Resource policy) {
        Mapping spec = policy.spec();
        Mapping settings = spec.mapping("settings");
        String name = UnixPaths.name(spec.text("module", "")).replaceFirst("[:@].*", "");
        PolicyModule module = switch (name) {
            case "allowed-fsgroups-psp" -> new AllowedFsGroups(IdRule.of(settings, false));
            case "user-group-psp" ->
                settings.isTrue("validate_container_image_configuration") ? null : UserGroup.of(settings);
            default -> null;
        };
        return new KubewardenPolicy(policy, WebhookScope.of(spec), module);
    }

    /** The name of its webhook configuration, which decides its place in the order. */
    public String configuration() {
        ObjectRef ref = resource.ref();
        return (ref.namespace().isEmpty() ? "clusterwide-" : "namespaced-" + ref.namespace() + "-") + ref.name();
    }

    public boolean mutating() {
        return resource.spec().isTrue("mutating");
    }

    public void admit(Review review) {
        Mapping spec = resource.spec();
        ObjectRef ref = resource.ref();

        if (spec.text("mode", "protect").equals("monitor") || !review.applies(takes(review), ref, mutating())) {
            return;
        }
        if (module == null || !spec.list("matchConditions").isEmpty()) {
            String reason = module == null
                    ? "secperm cannot replay this module with these settings"
                    : "secperm does not evaluate its matchConditions";
            review.notEvaluated(ref, reason, mutating());
            return;
        }
        Kind kind = review.request().resource().kind();
        if (kind != null && module.judges(kind)) {
            Pointer template = Pods.templatePath(kind);
            apply(review, template, module.judge(template.mappingIn(review.object())));
        }
    }

    private void apply(Review review, Pointer template, PolicyModule.Answer answer) {
        Mapping pod = template.mappingIn(review.object());
        List<Violation> violations = Stream.ofNullable(answer.violation()).toList();
        if (violations.isEmpty() && !mutating()) {
            violations = Difference.between(pod, answer.pod()).stream()
                    .filter(change -> change.value() != null)
                    .map(change -> Violation.of(
                                    change.path(),
                                    change.path().last() + " must be set to " + Nodes.display(change.value())
                                            + ", and the policy may not mutate")
                            .curedBy(change.value()))
                    .toList();
        }
        if (violations.isEmpty()) {
            review.change(
                    template.set(review.object(), answer.pod()),
                    Attribution.to(
                            resource,
                            "make its rule MayRunAs, which fills in nothing; set mutating: false, so that it refuses instead; or exclude this namespace"));
        } else {
            review.refuse(resource.ref(), resource.ref().display() + " refuses", violations);
        }
    }

    /** The cluster's own webhook configuration shows what the controller made of the selector, and where Kubewarden lives. */
    private Truth takes(Review review) {
        String namespace = review.request().namespace();
        Webhook installed = Webhook.all(mutating() ? Webhook.MUTATING : Webhook.VALIDATING, review).stream()
                .filter(webhook -> webhook.configuration().name().equals(configuration()))
                .findFirst()
                .orElse(null);
        if (installed != null) {
            return installed.scope().takes(review);
        } else if (!resource.ref().namespace().isEmpty()) {
            return Truth.of(resource.ref().namespace().equals(namespace)).and(scope.takes(review));
        } else if (resource.spec().isTrue("allowInsideAdmissionControllerNamespace")) {
            return scope.takes(review);
        }
        // Where it keeps its own namespace out, the controller carries over only a selector's matchExpressions.
        Mapping spec = resource.spec();
        Truth asWritten = scope.takes(review);
        Truth asCarried = WebhookScope.of(spec.with(
                        "namespaceSelector", spec.mapping("namespaceSelector").with("matchLabels", null)))
                .takes(review);
        if (asWritten == Truth.NO && asCarried != Truth.NO && !namespace.equals(home(review))) {
            review.notEvaluated(
                    resource.ref(),
                    "its matchLabels leave this namespace out, but some releases of Kubewarden drop them; only its webhook configuration shows whether this one does",
                    mutating());
        }
        return Truth.of(!namespace.equals(home(review))).and(asWritten);
    }

    private static String home(Review review) {
        return Stream.of(Webhook.MUTATING, Webhook.VALIDATING)
                .flatMap(kind -> Webhook.all(kind, review).stream())
                .filter(webhook -> webhook.name().endsWith(".kubewarden.admission")
                        && !webhook.serviceNamespace().isEmpty())
                .map(Webhook::serviceNamespace)
                .findFirst()
                .orElse(HOME_NAMESPACE);
    }
}
