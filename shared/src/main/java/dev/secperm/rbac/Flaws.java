package dev.secperm.rbac;

import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Placeholders;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.NearMiss;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the subjects, role references and rules that grant nothing. */
public record Flaws(Snapshot snapshot, Rbac rbac) {

    public List<Flaw> in(Resource object) {
        List<Flaw> flaws = new ArrayList<>();
        if (object.kind() == Kind.ROLE_BINDING || object.kind() == Kind.CLUSTER_ROLE_BINDING) {
            Binding binding = Binding.of(object);
            IntStream.range(0, binding.subjects().size())
                    .mapToObj(i -> subject(binding, i))
                    .filter(Objects::nonNull)
                    .forEach(flaws::add);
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

    private @Nullable Flaw subject(Binding binding, int index) {
        Binding.Subject subject = binding.subjects().get(index);
        Flaw misnamed = MisnamedSubjects.of(binding, index, snapshot);
        ObjectRef account = subject.group() ? null : User.accountNamed(subject.principal());
        return misnamed != null || account == null || List.of("", "default").contains(account.name())
                ? misnamed
                : missing(binding, index, Query.one(Kind.SERVICE_ACCOUNT, account.namespace(), account.name()));
    }

    private @Nullable Flaw missing(Binding binding, int index, Query account) {
        Mapping subject = binding.subjects().get(index).node();
        Lookup lookup = snapshot.find(account);
        boolean absent = lookup instanceof Lookup.Absent;
        if (assumedElsewhere(binding, account)) {
            return null;
        }
        ObjectRef meant = absent || lookup instanceof Lookup.NotGiven ? meant(account) : null;
        String what = "there is no " + account.ref().display();
        if (meant == null
                || binding.subjects().stream().anyMatch(other -> other.ref().equals(meant))) {
            return absent
                    ? new Flaw(
                            Flaw.Type.BINDING_TO_NOBODY,
                            account.ref(),
                            what,
                            "the cluster has no such account",
                            subject.at(),
                            true,
                            "",
                            null)
                    : null;
        }
        boolean onlyRenamed =
                meant.kind().equals(subject.text("kind")) && meant.namespace().equals(account.namespace());
        Mapping named = onlyRenamed ? subject.with("name", Nodes.of(meant.name())) : MisnamedSubjects.account(meant);
        return new Flaw(
                Flaw.Type.BINDING_TO_NOBODY,
                account.ref(),
                what,
                "but there is " + meant.display(),
                subject.at(),
                absent,
                "bind " + meant.display() + " instead",
                Pointer.of("subjects").child(index).set(binding.resource().body(), named));
    }

    private void roleRef(Binding binding, List<Flaw> flaws) {
        Query query = Query.of(binding.role());
        if (query == null
                || query.name().isEmpty()
                || rbac.role(binding.role()) != null
                || snapshot.find(query) instanceof Lookup.Withheld
                || assumedElsewhere(binding, query)) {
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
                    query.ref(),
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

    /** The object that was probably meant: one with a similar name, with a prefix or suffix added, or in another namespace. */
    private @Nullable ObjectRef meant(Query query) {
        snapshot.find(Query.all(query.kind(), query.namespace()));
        Set<String> known = snapshot.namesBeside(query);
        List<String> renamed = known.stream()
                .filter(name -> name.endsWith("-" + query.name()) || name.startsWith(query.name() + "-"))
                .toList();
        String name = Optional.ofNullable(NearMiss.among(known, query.name()))
                .orElse(renamed.size() == 1 ? renamed.get(0) : null);
        Resource namesake = snapshot.namesake(query);
        return name != null
                ? new ObjectRef(query.kind().title(), query.namespace(), name)
                : namesake == null ? null : namesake.ref();
    }

    /** Whether the object may turn out to exist once the input is applied, because its name or namespace is not settled yet. */
    private boolean assumedElsewhere(Binding binding, Query wanted) {
        Resource namesake = snapshot.namesake(wanted);
        boolean followsBinding = binding.resource().namespaceAssumed()
                && wanted.namespace().equals(binding.ref().namespace());
        // Kustomize moves a subject along with the account that it names.
        return Placeholders.in(wanted.name())
                || (namesake != null
                        && (namesake.namespaceAssumed()
                                || followsBinding
                                || wanted.namespace().equals(namesake.metadata().text("namespace"))
                                || Placeholders.in(namesake.ref().namespace())));
    }
}
