package dev.secperm.apply;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.Binding;
import dev.secperm.rbac.Permission;
import dev.secperm.rbac.Rbac;
import dev.secperm.rbac.User;
import dev.secperm.snapshot.KubernetesVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The checks of the API server on one write, in their order. All are made, since one obstacle may hide another. */
record Write(
        Rbac atStart,
        Rbac rbac,
        Supplier<Rbac> withoutOld,
        User actor,
        Applier applier,
        Resource object,
        String plural,
        @Nullable Resource old,
        KubernetesVersion version,
        boolean openshift) {
    private static final String RBAC = Kind.ROLE.group();

    List<Obstacle> obstacles() {
        if (old != null && applier.leavesExisting(object)) {
            return may(onObject("get", name()))
                    ? List.of()
                    : List.of(verbMissing(
                            actor, namespace(), List.of(onObject("get", name())), applier + " looks for it first"));
        }
        List<Obstacle> obstacles = new ArrayList<>();
        List<Permission> lacking =
                verbs().stream().filter(wanted -> !may(wanted)).toList();
        // A server-side apply is authorized to create only after all else has been checked.
        boolean late = applier.serverSide(object) && lacking.equals(List.of(onObject("create", name())));
        if (!actor.superuser() && !unchanged()) {
            Optional.ofNullable(new Escalation(this).obstacle()).ifPresent(obstacles::add);
        }
        if (rebinds() && !replaced()) {
            obstacles.add(new Obstacle(
                    Obstacle.Type.ROLE_REF_IMMUTABLE,
                    object.ref().kind() + "." + RBAC + " \"" + name() + "\" is invalid: roleRef: cannot change roleRef",
                    "it exists already, and refers to "
                            + Binding.of(Objects.requireNonNull(old)).role().display(),
                    List.of()));
        }
        if (!lacking.isEmpty()) {
            obstacles.add(
                    late ? obstacles.size() : 0,
                    verbMissing(
                            actor,
                            namespace(),
                            lacking,
                            applier + " needs "
                                    + lacking.stream().map(Permission::verb).collect(Collectors.joining(" and "))
                                    + " to " + (old == null ? "create" : "update") + " it" + lockOut(lacking)));
        }
        return Lists.join(obstacles, besides());
    }

    /** The permissions that the write needs on other objects: its namespace, and its owners' finalizers. */
    private List<Obstacle> besides() {
        List<Obstacle> obstacles = new ArrayList<>();
        Permission getNamespace = new Permission("get", "", "namespaces", namespace());
        if (applier.reconciles(object) && !namespace().isEmpty() && !may(getNamespace)) {
            obstacles.add(verbMissing(
                    actor,
                    namespace(),
                    List.of(getNamespace),
                    applier + " reads the namespace before it reconciles a role or binding there"));
        }
        List<Permission> finalizers = !openshift
                ? List.of()
                : object.metadata().mappings("ownerReferences").stream()
                        .filter(owner -> owner.isTrue("blockOwnerDeletion")
                                && (old == null
                                        || !Lists.any(
                                                old.metadata().mappings("ownerReferences"),
                                                known -> Nodes.same(known, owner))))
                        .map(owner -> new Permission(
                                "update",
                                Kind.groupOf(owner.text("apiVersion", "")),
                                Kind.pluralOf(owner.text("kind", "")) + "/finalizers",
                                owner.text("name", "")))
                        .filter(wanted -> !may(wanted))
                        .toList();
        if (!finalizers.isEmpty()) {
            obstacles.add(new Obstacle(
                    Obstacle.Type.VERB_MISSING,
                    subject()
                            + " is forbidden: cannot set blockOwnerDeletion if an ownerReference refers to a resource you can't set finalizers on",
                    "OpenShift lets only someone who may update an owner's finalizers block its deletion",
                    finalizers));
        }
        return obstacles;
    }

    static Obstacle verbMissing(User actor, String namespace, List<Permission> lacking, String cause) {
        Permission first = lacking.get(0);
        return new Obstacle(
                Obstacle.Type.VERB_MISSING,
                subject(first) + " is forbidden: User \"" + actor.name() + "\" cannot " + first.verb() + " resource \""
                        + first.resource() + "\" in API group \"" + first.group() + "\" "
                        + (namespace.isEmpty() ? "at the cluster scope" : "in the namespace \"" + namespace + "\""),
                cause,
                lacking);
    }

    private List<Permission> verbs() {
        boolean helmHook = applier.tool() == Applier.Tool.HELM && applier.hook(object);
        boolean reconciles = applier.reconciles(object);
        boolean replaces = replaced();
        return Stream.of(
                        needed(applier.tool() != Applier.Tool.SERVER_DRY_RUN && !helmHook, "get", name()),
                        needed(deletes(), "delete", name()),
                        needed(posts(), "create", ""),
                        needed(reconciles && old != null && !replaces && !sameContent(), "update", name()),
                        needed(reconciles || patches(), "patch", name()),
                        needed(applier.serverSide(object) && (old == null || replaces), "create", name()),
                        needed(applier.watches(object), "list", ""),
                        needed(applier.watches(object), "watch", ""))
                .flatMap(verb -> verb)
                .toList();
    }

    /** Helm tries to delete a hook's earlier object without looking for it. Argo CD looks. */
    private boolean deletes() {
        return replaced()
                || applier.deletesAfter(object)
                || (applier.tool() == Applier.Tool.HELM && applier.deletesFirst(object));
    }

    private Stream<Permission> needed(boolean when, String verb, String name) {
        return when ? Stream.of(onObject(verb, name)) : Stream.of();
    }

    private boolean patches() {
        return applier.serverSide(object) || (!posts() && !unchanged());
    }

    /** Whether the stored object is deleted first, and what it granted with it. */
    private boolean replaced() {
        return old != null && (applier.deletesFirst(object) || (applier.recreates(object) && rebinds()));
    }

    Rbac atWrite() {
        return replaced() ? withoutOld.get() : rbac;
    }

    String lockOut(List<Permission> lacking) {
        return replaced() && Lists.any(lacking, wanted -> rbac.granting(actor, namespace(), wanted) != null)
                ? "; the old object is deleted first, which removes the rights that the actor needs to create it again"
                : "";
    }

    /**
     * Checks against RBAC as it stands when the tool makes this request. Helm, for one, gets every object before it writes
     * the first.
     */
    boolean may(Permission wanted) {
        Rbac then = applier.tool() == Applier.Tool.HELM && wanted.verb().equals("get")
                ? atStart
                : List.of("get", "delete", "patch").contains(wanted.verb()) ? rbac : atWrite();
        return actor.superuser()
                || then.granting(
                                actor,
                                object.kind() == Kind.NAMESPACE && wanted.name().isEmpty() ? "" : namespace(),
                                wanted)
                        != null;
    }

    boolean posts() {
        return (old == null || replaced() || (applier.tool() == Applier.Tool.HELM && applier.hook(object)))
                && (!applier.serverSide(object) || applier.reconciles(object));
    }

    private boolean rebinds() {
        return old != null
                && old.body().has("roleRef")
                && !Binding.of(old).role().equals(Binding.of(object).role());
    }

    /** A client-side apply adds its annotation to an object that lacks it, and that is a change. */
    private boolean unchanged() {
        boolean annotates = applier.tool() == Applier.Tool.KUBECTL || applier.tool() == Applier.Tool.ARGOCD;
        return old != null
                && sameContent()
                && !applier.hook(object)
                && (!annotates || old.annotation("kubectl.kubernetes.io/last-applied-configuration") != null);
    }

    /** Whether all that the manifest says is there already. The server fills in the API groups of a binding. */
    private boolean sameContent() {
        return old != null
                && Difference.between(old.body(), object.body()).stream()
                        .allMatch(step -> step.value() == null
                                && (!List.of("rules", "subjects")
                                                .contains(step.path().steps().get(0))
                                        || step.path().last().equals("apiGroup")));
    }

    Permission onObject(String verb, String name) {
        return new Permission(verb, Kind.groupOf(object.apiVersion()), plural, name);
    }

    String name() {
        return object.ref().name();
    }

    /** A request for a Namespace counts as being in it. */
    private String namespace() {
        return object.kind() == Kind.NAMESPACE ? name() : object.ref().namespace();
    }

    /** The object as the server's messages name it: {@code deployments.apps "web"}. */
    String subject() {
        return subject(onObject("", name()));
    }

    private static String subject(Permission on) {
        return on.resource()
                + (on.group().isEmpty() ? "" : "." + on.group())
                + (on.name().isEmpty() ? "" : " \"" + on.name() + "\"");
    }
}
