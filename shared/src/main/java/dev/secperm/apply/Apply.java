package dev.secperm.apply;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.Binding;
import dev.secperm.rbac.DefaultRoles;
import dev.secperm.rbac.Permission;
import dev.secperm.rbac.Rbac;
import dev.secperm.rbac.User;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One apply, played through on a snapshot that holds what exists already.
 *
 * @param namespace the one that Helm keeps its release in
 */
public record Apply(
        Snapshot snapshot,
        DefaultRoles defaults,
        User actor,
        Applier applier,
        Catalog catalog,
        String namespace,
        boolean openshift) {
    private static final String HIDDEN_RIGHTS = "you may not read all of the actor's bindings and roles";

    /** The doubt is why there is no verdict, and is empty if there is one. */
    public record Outcome(Resource object, List<Obstacle> obstacles, String doubt) {
        public boolean certain() {
            return doubt.isEmpty();
        }

        public String verdict() {
            return !certain()
                    ? "unknown"
                    : obstacles.isEmpty()
                            ? "allowed"
                            : obstacles
                                    .get(0)
                                    .type()
                                    .name()
                                    .toLowerCase(Locale.ROOT)
                                    .replace('_', '-');
        }
    }

    /** In the order of the input. {@code first} are objects that somebody else stores beforehand. */
    public List<Outcome> run(List<Resource> objects, List<Resource> first) {
        Map<ObjectRef, Resource> stored = new LinkedHashMap<>();
        first.forEach(object -> stored.put(object.ref(), object));
        Map<Resource, Outcome> outcomes = new IdentityHashMap<>();
        Rbac atStart = rbac(stored.values());
        Rbac rbac = atStart;
        for (List<Resource> stage : applier.stages(objects)) {
            for (Resource object : applier.dryRunsFirst() ? stage : List.<Resource>of()) {
                outcomes.put(object, outcome(atStart, rbac, object, stored));
            }
            for (Resource object : applier.tool() == Applier.Tool.SERVER_DRY_RUN ? List.<Resource>of() : stage) {
                Outcome dryRun = outcomes.get(object);
                Outcome outcome =
                        dryRun != null && !dryRun.obstacles.isEmpty() ? dryRun : outcome(atStart, rbac, object, stored);
                outcomes.put(object, outcome);
                // kubectl goes on after a refusal. Other tools stop, so later objects are judged as if it were cured.
                if (outcome.obstacles.isEmpty() || applier.tool() != Applier.Tool.KUBECTL) {
                    stored.put(object.ref(), object);
                    rbac = Kind.groupOf(object.apiVersion()).equals(Kind.ROLE.group()) ? rbac(stored.values()) : rbac;
                }
            }
        }
        List<Outcome> inOrder =
                objects.stream().map(outcomes::get).filter(Objects::nonNull).toList();
        return applier.tool() == Applier.Tool.HELM ? Lists.join(release(atStart), inOrder) : inOrder;
    }

    /** Helm keeps its releases in Secrets, and needs those before it does anything else. Empty if it has them. */
    private List<Outcome> release(Rbac rbac) {
        List<Permission> lacking = Stream.of("list", "get", "create", "update")
                .map(verb -> new Permission(verb, "", "secrets", ""))
                .filter(wanted -> !actor.superuser() && rbac.granting(actor, namespace, wanted) == null)
                .toList();
        return lacking.isEmpty()
                ? List.of()
                : List.of(new Outcome(
                        Resource.of(Kind.SECRET, namespace, "sh.helm.release.v1", Mapping.EMPTY),
                        List.of(Write.verbMissing(actor, namespace, lacking, "Helm keeps its releases in Secrets")),
                        rbac.withheld(namespace).isEmpty() ? "" : HIDDEN_RIGHTS));
    }

    private Outcome outcome(Rbac atStart, Rbac rbac, Resource object, Map<ObjectRef, Resource> stored) {
        Kind kind = object.kind();
        Lookup old = stored.containsKey(object.ref())
                ? new Lookup.Found(stored.get(object.ref()))
                : kind == null
                        ? catalog.existing(object)
                        : snapshot.find(Query.one(
                                kind, object.ref().namespace(), object.ref().name()));
        Function<@Nullable Resource, List<Obstacle>> over = before -> new Write(
                        atStart,
                        rbac,
                        () -> without(object, stored),
                        actor,
                        applier,
                        object,
                        catalog.plural(object),
                        before,
                        snapshot.version(),
                        openshift)
                .obstacles();
        List<Obstacle> obstacles = over.apply(old.orNull());
        // Plain files are taken as all there is, but a saved snapshot speaks only for the kinds that it lists.
        boolean mayExist = old instanceof Lookup.Withheld
                || (old instanceof Lookup.NotGiven && snapshot.complete(Kind.CLUSTER_ROLE_BINDING, ""));
        if (!obstacles.isEmpty() && hidesRights(rbac, object)) {
            return new Outcome(object, obstacles, HIDDEN_RIGHTS);
        } else if (mayExist
                && obstacles.isEmpty()
                        != over.apply(object.withBody(Mapping.EMPTY)).isEmpty()) {
            return new Outcome(object, obstacles, "it depends on whether the object exists, which could not be read");
        }
        String other = obstacles.isEmpty() ? OtherRefusals.of(object, snapshot, catalog, stored) : null;
        return new Outcome(object, obstacles, other == null ? "" : "RBAC allows it, but " + other);
    }

    /** RBAC as it is once the object has been deleted. Emptying its rules or subjects has the same effect. */
    private Rbac without(Resource object, Map<ObjectRef, Resource> stored) {
        Map<ObjectRef, Resource> left = new HashMap<>(stored);
        left.put(
                object.ref(),
                object.withBody(object.body().with("subjects", null).with("rules", null)));
        return rbac(left.values());
    }

    private Rbac rbac(Collection<Resource> stored) {
        return new Rbac(
                snapshot.with(stored.stream()
                        .filter(object -> Kind.groupOf(object.apiVersion()).equals(Kind.ROLE.group()))
                        .toList()),
                defaults);
    }

    private boolean hidesRights(Rbac rbac, Resource object) {
        String scope = object.ref().namespace();
        return !rbac.withheld(scope).isEmpty()
                || Lists.any(
                        rbac.grants(actor, scope),
                        grant -> rbac.withheld(grant.binding().role()))
                || (object.body().has("roleRef")
                        && rbac.withheld(Binding.of(object).role()));
    }
}
