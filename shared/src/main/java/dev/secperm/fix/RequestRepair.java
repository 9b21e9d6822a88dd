package dev.secperm.fix;

import static java.util.Objects.requireNonNull;

import dev.secperm.engine.Engine;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.ApiResources;
import dev.secperm.rbac.Binding;
import dev.secperm.rbac.Flaw;
import dev.secperm.rbac.Forbidden;
import dev.secperm.rbac.Forbidden.Reason;
import dev.secperm.rbac.Grant;
import dev.secperm.rbac.Permission;
import dev.secperm.rbac.PolicyRule;
import dev.secperm.rbac.Powers;
import dev.secperm.rbac.Rbac;
import dev.secperm.rbac.Refusals;
import dev.secperm.rbac.RefusedRequest;
import dev.secperm.rbac.RuleSets;
import dev.secperm.rbac.User;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Workload;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The narrowest change that lets one account make the requests that it was refused. Nobody else gains by it. */
final class RequestRepair {
    private final Engine start;
    private final Predicate<Resource> editable;
    private final @Nullable Resource workload;
    private final Map<ObjectRef, Resource> edits = new LinkedHashMap<>();
    private final Map<String, Set<Permission>> fresh = new TreeMap<>();
    private final Set<String> steps = new LinkedHashSet<>();
    private final Set<String> risks = new LinkedHashSet<>();

    record Change(String title, List<String> risks, List<Resource> edited, List<Resource> added) {}

    private RequestRepair(Engine engine, Predicate<Resource> editable, @Nullable Resource workload) {
        this.start = engine;
        this.editable = editable;
        this.workload = workload;
    }

    /** All the refusals are of one user. Null if none of them can be cured. The workload is null if the user runs none. */
    static @Nullable Change of(
            Engine engine, List<Forbidden> refusals, @Nullable Workload workload, Predicate<Resource> editable) {
        RequestRepair repair = new RequestRepair(engine, editable, workload == null ? null : workload.resource());
        List<Forbidden> curable = Lists.filter(
                refusals,
                refusal -> !refusal.stale()
                        && !(refusal.reason() instanceof Reason.OwnerUnknown)
                        && !Powers.boundless(refusal.needed()));
        if (curable.isEmpty()) {
            return null;
        }
        ObjectRef who = curable.get(0).who();
        Reason.OtherAccount other = curable.stream()
                .flatMap(refusal ->
                        refusal.reason() instanceof Reason.OtherAccount found ? Stream.of(found) : Stream.of())
                .findFirst()
                .orElse(null);
        if (other != null && workload == null) {
            return null;
        } else if (other != null && workload != null) {
            who = other.account();
            repair.switchTo(workload, other);
        }
        for (Forbidden refusal : curable) {
            repair.cure(who, refusal);
        }
        return repair.finish(who, curable);
    }

    private void switchTo(Workload pod, Reason.OtherAccount other) {
        Pointer spec = pod.template().child("spec");
        Node name = Nodes.of(other.account().name());
        Mapping body = spec.child("serviceAccountName").set(pod.resource().body(), name);
        edit(
                pod.resource(),
                pod.spec().has("serviceAccount") ? spec.child("serviceAccount").set(body, name) : body,
                "set serviceAccountName: " + other.account().name());
        risks.add("the pod gets all the rights of " + other.account().display());
    }

    /** Each refusal is judged anew, since the cure of an earlier one may have cured or changed it. */
    private void cure(ObjectRef who, Forbidden original) {
        Rbac rbac = world(List.of()).rbac();
        Forbidden refusal = new Refusals(rbac)
                .of(who, new RefusedRequest("", original.needed(), original.scope(), RefusedRequest.Type.PLAIN, ""))
                .get(0);
        if (refusal.stale()) {
            return;
        }
        // The names of pods and events keep changing, so a rule for them names none.
        Permission asked = refusal.needed();
        Permission needed = asked.resource().matches("pods(/.*)?|events")
                ? new Permission(asked.verb(), asked.group(), asked.resource(), "")
                : asked;
        if (original.request().type() == RefusedRequest.Type.ASKED
                && !refusal.scope().isEmpty()
                && ApiResources.clusterScoped(asked, rbac.snapshot()) == Truth.UNKNOWN) {
            risks.add("it assumes that " + ApiResources.unlisted(asked)
                    + " is namespaced; to be sure, pass its CRD with --given");
        }
        if (refusal.reason() instanceof Reason.Slip slip
                && editable.test(slip.object())
                && slip.flaw().type() != Flaw.Type.DANGLING_ROLE_REF) {
            edit(
                    slip.object(),
                    requireNonNull(slip.flaw().repaired()),
                    slip.flaw().repair() + " in " + slip.object().ref().display());
            risks.add("it gains all that " + slip.object().ref().display() + " was meant to give");
        } else if (!addToOwnRole(rbac, refusal, needed)) {
            fresh.computeIfAbsent(refusal.scope(), scope -> new LinkedHashSet<>())
                    .add(needed);
            gains(refusal, needed);
        }
    }

    /**
     * Adds the permission to a role that only this account has: as a verb of a rule for just this resource, or else as
     * a new rule. False if there is no such role.
     */
    private boolean addToOwnRole(Rbac rbac, Forbidden refusal, Permission needed) {
        Grant nearest = refusal.reason() instanceof Reason.VerbMissing missing
                ? missing.grant()
                : refusal.reason() instanceof Reason.OnlyByName named ? named.grant() : null;
        Resource role = Stream.concat(Stream.ofNullable(nearest), rbac.grants(refusal.user(), refusal.scope()).stream())
                .filter(grant ->
                        grant.binding().ref().namespace().equals(refusal.scope()) && reachesNobodyElse(rbac, grant))
                .map(grant -> rbac.role(grant.binding().role()))
                .filter(found -> found != null
                        && editable.test(found)
                        && !found.body().has("aggregationRule")
                        && !builtIn(found))
                .findFirst()
                .orElse(null);
        if (role == null) {
            return false;
        }
        List<PolicyRule> rules = Lists.map(role.body().mappings("rules"), PolicyRule::of);
        int index = IntStream.range(0, rules.size())
                .filter(i -> isJustFor(rules.get(i), needed))
                .findFirst()
                .orElse(-1);
        Pointer list = index < 0
                ? Pointer.of("rules")
                : Pointer.of("rules").child(index).child("verbs");
        Node item = index < 0 ? RuleSets.compact(List.of(needed)).get(0) : Nodes.of(needed.verb());
        List<Node> items =
                index < 0 ? role.body().list("rules") : rules.get(index).node().list("verbs");
        Permission gained = index >= 0 && rules.get(index).names().isEmpty()
                ? new Permission(needed.verb(), needed.group(), needed.resource(), "")
                : needed;
        edit(
                role,
                list.set(role.body(), Nodes.of(Lists.plus(items, item))),
                "add " + gained + " to " + role.ref().display());
        gains(refusal, gained);
        return true;
    }

    private static boolean isJustFor(PolicyRule rule, Permission needed) {
        return rule.groups().equals(List.of(needed.group()))
                && rule.resources().equals(List.of(needed.resource()))
                && (rule.names().equals(List.of(needed.name()))
                        || (rule.names().isEmpty() && (needed.name().isEmpty() || Powers.wayToMore(needed) == null)));
    }

    /** A role that is aggregated into another, or that a cluster maintains, is not ours to change. */
    private static boolean builtIn(Resource role) {
        return role.ref().name().startsWith("system:")
                || role.labels().fields().keySet().stream()
                        .anyMatch(label -> label.contains("aggregate-to") || label.endsWith("/bootstrapping"));
    }

    private static boolean reachesNobodyElse(Rbac rbac, Grant grant) {
        Snapshot snapshot = rbac.snapshot();
        boolean allSeen = !(snapshot.find(
                        Query.all(Kind.ROLE_BINDING, grant.binding().role().namespace()))
                instanceof Lookup.Withheld);
        return allSeen
                && grant.binding().subjects().size() == 1
                && !grant.subject().group()
                && Stream.concat(
                                snapshot.known(Kind.CLUSTER_ROLE_BINDING, "").stream(),
                                snapshot.namespacesOf(Kind.ROLE_BINDING).stream()
                                        .flatMap(home -> snapshot.known(Kind.ROLE_BINDING, home).stream()))
                        .map(Binding::of)
                        .noneMatch(other -> other.role().equals(grant.binding().role())
                                && !other.ref().equals(grant.binding().ref()));
    }

    private void gains(Forbidden refusal, Permission permission) {
        String more = Powers.wayToMore(permission);
        risks.add((refusal.who().name().equals("default")
                        ? "every pod that names no account"
                        : refusal.who().display()) + " can " + permission
                + (refusal.scope().isEmpty() ? " in the whole cluster" : " in namespace " + refusal.scope())
                + (more == null ? "" : "; this is a way to more, since " + more));
    }

    private void edit(Resource object, Mapping body, String step) {
        edits.put(object.ref(), object.withBody(body));
        steps.add(step);
    }

    private @Nullable Change finish(ObjectRef who, List<Forbidden> refusals) {
        List<Resource> added = NewGrants.of(
                start.snapshot(),
                who,
                (who.namespace() + "-" + who.name())
                                .replaceAll("[^a-z0-9.-]+", "-")
                                .replaceFirst("^-+", "") + "-requests",
                fresh);
        if (!added.isEmpty()) {
            steps.add("add "
                    + Lists.inWords(Lists.map(added, object -> object.ref().display())));
        }
        if (fresh.containsKey("")
                && workload != null
                && workload.namespaceAssumed()
                && Lists.any(refusals, refusal -> refusal.request().user().isEmpty())) {
            risks.add("it assumes that the workload goes to namespace " + who.namespace());
        }
        Rbac after = world(added).rbac();
        User user = Forbidden.userOf(who);
        return Lists.any(refusals, refusal -> after.granting(user, refusal.scope(), refusal.needed()) == null)
                ? null
                : new Change(String.join("; ", steps), List.copyOf(risks), List.copyOf(edits.values()), added);
    }

    private Engine world(List<Resource> more) {
        Engine edited = start.with(Lists.join(List.copyOf(edits.values()), more));
        return workload == null ? edited : edited.on(edited.snapshot().seenFrom(workload));
    }
}
