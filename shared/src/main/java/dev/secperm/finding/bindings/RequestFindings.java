package dev.secperm.finding.bindings;

import static java.util.Objects.requireNonNull;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Severity;
import dev.secperm.manifest.YamlWriter;
import dev.secperm.rbac.Forbidden;
import dev.secperm.rbac.Forbidden.Reason;
import dev.secperm.rbac.Grant;
import dev.secperm.rbac.PolicyRule;
import dev.secperm.rbac.Powers;
import dev.secperm.rbac.RefusedRequest;
import dev.secperm.rbac.RuleSets;
import dev.secperm.workload.Container;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Words why a request was refused. */
public final class RequestFindings {
    public static final FindingType FORBIDDEN = FindingType.of(
                    "request-forbidden", Severity.ERROR, "RBAC refused a request of a pod or a user")
            .with(FindingType.Trait.RBAC);

    private RequestFindings() {}

    /** The container is null where it is not known which one asked. */
    public static Finding of(Forbidden refusal, @Nullable Container container) {
        String who = refusal.who().display();
        Finding.Draft draft = Finding.of(
                        FORBIDDEN,
                        refusal.stale()
                                ? who + " was refused, but may now " + refusal.what()
                                : refusal.reason() instanceof Reason.OwnerUnknown
                                        ? who + " may not update the finalizers of an object's owner"
                                        : who + " may not " + refusal.what())
                .severity(refusal.stale() ? Severity.INFO : Severity.ERROR)
                .keyedBy(List.of(refusal.needed(), refusal.scope()))
                .because(seen(refusal.request()));
        List<Cause> causes = why(refusal);
        (container == null ? draft : draft.in(container))
                .at(causes.get(0).source())
                .because(causes);
        if (!refusal.stale() && !(refusal.reason() instanceof Reason.OwnerUnknown)) {
            draft.because(Cause.derived("missing: "
                    + YamlWriter.flow(
                            RuleSets.compact(List.of(refusal.needed())).get(0))));
        }
        return draft.cure(help(refusal));
    }

    /** For a message that does not say whose request it was. */
    public static Finding ofSomebody(RefusedRequest request) {

        return Finding.of(
                        FORBIDDEN,
                        request.type() == RefusedRequest.Type.OWNER
                                ? "somebody may not update the finalizers of an object's owner"
                                : "somebody does not hold " + request.permission())
                .keyedBy(request.permission())
                .because(seen(request))
                .cure("the message does not say whose request it was.");
    }

    private static Cause seen(RefusedRequest request) {
        return Cause.of(
                switch (request.type()) {
                    case PLAIN -> request.where() + " shows that the server refused it";
                    case ESCALATION ->
                        request.where() + " shows that it tried to grant this, which requires holding it";
                    case OWNER ->
                        request.where() + " shows that it made "
                                + request.permission().resource()
                                + " with blockOwnerDeletion, which needs update on the owner's finalizers";
                    case ASKED -> request.where() + " asks for it";
                },
                Evidence.OBSERVED);
    }

    private static List<Cause> why(Forbidden refusal) {
        Reason reason = refusal.reason();
        if (reason instanceof Reason.AllowedNow now) {
            return List.of(at(now.grant(), " allows it, so the message is stale or that is not applied yet"));
        } else if (reason instanceof Reason.OnlyByName named) {
            return List.of(
                    Cause.written(
                            named.grant().describe() + " allows it only for the resourceNames "
                                    + String.join(", ", named.rule().names()),
                            named.rule().node().at()),
                    Cause.derived(
                            refusal.needed().name().isEmpty()
                                    ? "a " + refusal.needed().verb()
                                            + " carries no name, so such a rule never matches it"
                                    : "the request names another object"));
        } else if (reason instanceof Reason.OtherScope other) {
            return List.of(
                    at(
                            other.grant(),
                            " allows it in namespace "
                                    + other.grant().binding().ref().namespace() + " only"),
                    Cause.derived(
                            refusal.scope().isEmpty()
                                    ? "a request at cluster scope needs a ClusterRoleBinding"
                                    : "the request needs a RoleBinding in namespace " + refusal.scope()));
        } else if (reason instanceof Reason.OtherAccount other) {
            return List.of(
                    at(other.grant(), " allows it to " + other.account().display()),
                    Cause.derived("no pod uses that account, and this one runs as default"));
        } else if (reason instanceof Reason.Slip slip) {
            return List.of(
                    Cause.written(
                                    slip.object().ref().display() + " would allow it, but "
                                            + slip.flaw().what(),
                                    slip.flaw().at())
                            .in(slip.object().ref()),
                    Cause.derived(slip.flaw().why()));
        } else if (reason instanceof Reason.VerbMissing missing) {
            PolicyRule rule = requireNonNull(missing.grant().rules()).get(missing.rule());
            return List.of(Cause.written(
                            missing.grant().describe() + " allows " + rule.describe() + ", but not "
                                    + refusal.needed().verb(),
                            rule.node().at())
                    .in(missing.grant().binding().role()));
        } else if (reason instanceof Reason.NoRule none) {
            return Lists.join(
                    List.of(Cause.derived(
                            none.own().isEmpty()
                                    ? "no binding there names it"
                                    : "no rule for that is in "
                                            + Lists.inWords(none.own().stream()
                                                    .limit(5)
                                                    .map(Grant::describe)
                                                    .toList()))),
                    Lists.map(none.misses(), Cause::derived));
        }
        return List.of(Cause.derived(
                reason instanceof Reason.NotSeen
                        ? "its bindings were not given, or may not be read"
                        : "the message does not name the owner"));
    }

    private static String help(Forbidden refusal) {
        Reason reason = refusal.reason();
        if (refusal.stale()) {
            return "no change is needed once that binding is in the cluster. A client that has given up needs a restart.";
        } else if (reason instanceof Reason.OwnerUnknown) {
            return "allow update on RESOURCE/finalizers for the owner's resource; `kubectl secperm fix --can` adds that.";
        } else if (Powers.boundless(refusal.needed())) {
            return "this is as good as cluster-admin, so secperm does not offer it.";
        }
        String cure = reason instanceof Reason.OtherAccount other
                ? "set serviceAccountName: " + other.account().name()
                : reason instanceof Reason.Slip slip
                        ? slip.flaw().repair()
                        : "give it the missing rule"
                                + (refusal.scope().isEmpty() ? ", through a ClusterRoleBinding" : "");
        return cure + "."
                + (reason instanceof Reason.NotSeen
                        ? ""
                        : " `kubectl secperm fix`, with the same flags, writes the narrowest change.");
    }

    private static Cause at(Grant grant, String words) {
        return Cause.written(
                        grant.describe() + words,
                        grant.binding().resource().body().at())
                .in(grant.binding().ref());
    }
}
