package dev.secperm.rbac;

import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the subjects, role references and rules that grant nothing. */
public record Flaws(Snapshot snapshot, Rbac rbac) {

    public List<Flaw> in(Resource object) {
        List<Flaw> flaws = new ArrayList<>();
        if (object.kind() == Kind.ROLE_BINDING || object.kind() == Kind.CLUSTER_ROLE_BINDING) {
            Binding binding = Binding.of(object);
            IntStream.range(0, binding.subjects().size()).forEach(i -> subject(binding, i, flaws));
            roleRef(binding, flaws);
        } else if (object.kind() == Kind.ROLE || object.kind() == Kind.CLUSTER_ROLE) {
            List<PolicyRule> rules =
                    object.body().mappings("rules").stream().map(PolicyRule::of).toList();
            IntStream.range(0, rules.size())
                    .forEach(i -> Optional.ofNullable(DeadRules.of(
                                    object.body(), Pointer.of("rules").child(i), rules.get(i), rules))
                            .ifPresent(flaws::add));
        }
        return flaws;
    }

    private void subject(Binding binding, int index, List<Flaw> flaws) {
        Binding.Subject subject = binding.subjects().get(index);
        Flaw misnamed = MisnamedSubjects.of(binding, index, snapshot);
        ObjectRef account = subject.group() ? null : User.accountNamed(subject.principal());
        if (misnamed != null
                || account == null
                || account.name().equals("default")
                || account.name().isEmpty()) {
            Optional.ofNullable(misnamed).ifPresent(flaws::add);
            return;
        }
        Query query = Query.one(Kind.SERVICE_ACCOUNT, account.namespace(), account.name());
        Lookup lookup = snapshot.find(query);
        ObjectRef near = lookup instanceof Lookup.Found || lookup instanceof Lookup.Withheld ? null : meant(query);
        ObjectRef meant =
                binding.subjects().stream().anyMatch(other -> other.ref().equals(near)) ? null : near;
        if (meant != null || lookup instanceof Lookup.Absent) {
            Mapping named = meant == null
                    ? null
                    : subject.ref().kind().equals("User")
                            ? MisnamedSubjects.account(meant)
                            : subject.node()
                                    .with("name", Nodes.of(meant.name()))
                                    .with(
                                            "namespace",
                                            meant.namespace().equals(query.namespace())
                                                    ? subject.node().get("namespace")
                                                    : Nodes.of(meant.namespace()));
            flaws.add(new Flaw(
                    Flaw.Type.BINDING_TO_NOBODY,
                    "there is no " + query.ref().display(),
                    meant == null ? "the cluster has no such account" : "but there is " + meant.display(),
                    subject.node().at(),
                    lookup instanceof Lookup.Absent,
                    meant == null ? "" : "bind " + meant.display() + " instead",
                    named == null
                            ? null
                            : Pointer.of("subjects")
                                    .child(index)
                                    .set(binding.resource().body(), named)));
        }
    }

    private void roleRef(Binding binding, List<Flaw> flaws) {
        Query query = Query.of(binding.role());
        if (query == null
                || query.name().isEmpty()
                || rbac.role(binding.role()) != null
                || snapshot.find(query) instanceof Lookup.Withheld) {
            return;
        }
        ObjectRef otherKind = query.kind() == Kind.ROLE
                ? new ObjectRef(Kind.CLUSTER_ROLE.title(), "", query.name())
                : new ObjectRef(Kind.ROLE.title(), binding.ref().namespace(), query.name());
        ObjectRef near = rbac.role(otherKind) == null ? meant(query) : otherKind;
        boolean absent = snapshot.find(query) instanceof Lookup.Absent;
        if (near != null || absent) {
            Mapping roleRef = binding.resource().body().mapping("roleRef");
            boolean reachable =
                    near != null && List.of("", binding.ref().namespace()).contains(near.namespace());
            flaws.add(new Flaw(
                    Flaw.Type.DANGLING_ROLE_REF,
                    "there is no " + query.ref().display(),
                    near == null ? "the cluster has no such role" : "but there is " + near.display(),
                    roleRef.at(),
                    absent,
                    near == null ? "" : "refer to " + near.display(),
                    near != null && reachable
                            ? binding.resource()
                                    .body()
                                    .with(
                                            "roleRef",
                                            roleRef.with("kind", Nodes.of(near.kind()))
                                                    .with("name", Nodes.of(near.name())))
                            : null));
        }
    }

    /** A slip of the finger, a prefix or suffix that a tool added, or the same name in another namespace. */
    private @Nullable ObjectRef meant(Query query) {
        Collection<Resource> known = snapshot.list(query.kind(), query.namespace());
        List<String> renamed = known.size() > 100
                ? List.of()
                : known.stream()
                        .map(other -> other.ref().name())
                        .filter(name -> name.endsWith("-" + query.name()) || name.startsWith(query.name() + "-"))
                        .toList();
        String name = Optional.ofNullable(snapshot.nearMiss(query)).orElse(renamed.size() == 1 ? renamed.get(0) : null);
        Resource namesake = snapshot.namesake(query);
        return name != null
                ? new ObjectRef(query.kind().title(), query.namespace(), name)
                : namesake == null ? null : namesake.ref();
    }
}
