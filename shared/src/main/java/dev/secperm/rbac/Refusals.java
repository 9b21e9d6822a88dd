package dev.secperm.rbac;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.Forbidden.Reason;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.NearMiss;
import dev.secperm.snapshot.Query;
import dev.secperm.workload.Pods;
import dev.secperm.workload.Workload;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds out why requests are refused. Of several true reasons it gives the one with the smallest cure. */
public record Refusals(Rbac rbac) {
    private static final int MOST_OWNERS = 3;

    /** An owner reference gives one answer for each owner that may be meant. */
    public List<Forbidden> of(ObjectRef who, RefusedRequest request) {
        rbac.lookEverywhere();
        String scope = request.scopeFor(who, rbac.snapshot());
        List<Permission> needed = request.type() == RefusedRequest.Type.OWNER
                ? finalizers(who, scope, request.permission())
                : List.of(request.permission());
        return needed.isEmpty()
                ? List.of(new Forbidden(who, request, request.permission(), scope, new Reason.OwnerUnknown()))
                : Lists.map(
                        needed,
                        permission -> new Forbidden(who, request, permission, scope, reason(who, permission, scope)));
    }

    /**
     * Guesses the owners whose finalizers an operator must update: the resources whose status it has rights on, or else the
     * others in its roles.
     */
    private List<Permission> finalizers(ObjectRef who, String scope, Permission created) {
        List<Permission> held = own(who, scope).stream()
                .flatMap(grant -> RuleSets.atoms(rules(grant)).stream())
                .filter(atom -> !atom.url() && !(atom.group() + atom.resource()).contains("*"))
                .toList();
        return Stream.<Predicate<Permission>>of(
                        atom -> atom.resource().endsWith("/status"),
                        atom -> !ApiResources.builtIn(atom.group())
                                && !atom.resource().equals(created.resource()),
                        atom -> !atom.resource().equals(created.resource()))
                .map(test -> held.stream()
                        .filter(test)
                        .map(atom -> new Permission(
                                "update", atom.group(), atom.resource().replaceFirst("/.*", "") + "/finalizers", ""))
                        .distinct()
                        .toList())
                .filter(owners -> !owners.isEmpty())
                .findFirst()
                .filter(owners -> owners.size() <= MOST_OWNERS)
                .orElse(List.of());
    }

    private Reason reason(ObjectRef who, Permission needed, String scope) {
        User user = Forbidden.userOf(who);
        Grant granting = rbac.granting(user, scope, needed);
        if (granting != null) {
            return new Reason.AllowedNow(granting);
        }
        List<Grant> own = own(who, scope);
        return Stream.<Supplier<Stream<Reason>>>of(
                        () -> slips(who, needed, scope),
                        () -> own.stream()
                                .flatMap(grant -> rules(grant).stream()
                                        .filter(rule -> Lists.any(
                                                rule.names(),
                                                name -> rule.allows(new Permission(
                                                        needed.verb(), needed.group(), needed.resource(), name))))
                                        .map(rule -> new Reason.OnlyByName(grant, rule))),
                        () -> rbac.grantsElsewhere(user, scope).stream()
                                .filter(grant -> Lists.any(rules(grant), rule -> rule.allows(needed)))
                                .map(Reason.OtherScope::new),
                        () -> otherAccounts(who, needed, scope),
                        () -> own.stream()
                                .flatMap(grant -> IntStream.range(
                                                0, rules(grant).size())
                                        .filter(i -> lacksOnlyVerb(rules(grant).get(i), needed))
                                        .mapToObj(i -> new Reason.VerbMissing(grant, i))))
                .flatMap(Supplier::get)
                .findFirst()
                .orElseGet(() -> !rbac.withheld(scope).isEmpty()
                                || (own.isEmpty()
                                        && rbac.grantsElsewhere(user, scope).isEmpty()
                                        && !rbac.snapshot().complete(Kind.CLUSTER_ROLE_BINDING, "")
                                        && bindings(scope).findAny().isEmpty())
                        ? new Reason.NotSeen()
                        : new Reason.NoRule(
                                own,
                                Can.of(EffectiveRights.of(rbac, who, user, scope), needed, rbac.snapshot())
                                        .misses()));
    }

    static boolean lacksOnlyVerb(PolicyRule rule, Permission needed) {
        return !rule.verbs().isEmpty()
                && !rule.allows(needed)
                && rule.allows(new Permission(rule.verbs().get(0), needed.group(), needed.resource(), needed.name()));
    }

    /** The user's grants, without those that every account has. */
    private List<Grant> own(ObjectRef who, String scope) {
        return Lists.filter(rbac.grants(Forbidden.userOf(who), scope), grant -> !EffectiveRights.universal(grant));
    }

    private Stream<Reason> slips(ObjectRef who, Permission needed, String scope) {
        Flaws flaws = new Flaws(rbac.snapshot(), rbac);
        Stream<Resource> roles = own(who, scope).stream()
                .map(grant -> rbac.role(grant.binding().role()))
                .filter(Objects::nonNull);
        Stream<Resource> near = bindings(scope)
                .map(Binding::of)
                .filter(binding -> Lists.any(binding.subjects(), subject -> resembles(subject, who)))
                .map(Binding::resource);
        return Stream.concat(near, roles)
                .flatMap(object -> Stream.concat(flaws.in(object).stream(), misspelt(object, who))
                        .filter(flaw -> flaw.repaired() != null
                                && new Rbac(
                                                        rbac.snapshot()
                                                                .with(List.of(object.withBody(
                                                                        requireNonNull(flaw.repaired())))),
                                                        rbac.defaults())
                                                .granting(Forbidden.userOf(who), scope, needed)
                                        != null)
                        .map(flaw -> new Reason.Slip(object, flaw)));
    }

    private static boolean resembles(Binding.Subject subject, ObjectRef who) {
        String name = subject.ref().name().substring(subject.ref().name().lastIndexOf(':') + 1);
        return name.equals(who.name())
                || NearMiss.among(List.of(who.name()), name) != null
                || who.name().endsWith("-" + name)
                || who.name().startsWith(name + "-");
    }

    /**
     * Finds subjects that misspell the refused account. The refusal proves that the account exists, even if the input lacks
     * it.
     */
    private Stream<Flaw> misspelt(Resource object, ObjectRef who) {
        List<Binding.Subject> subjects = Binding.of(object).subjects();
        return IntStream.range(0, subjects.size())
                .filter(i -> subjects.get(i).ref().kind().equals(who.kind())
                        && resembles(subjects.get(i), who)
                        && !subjects.get(i).ref().equals(who)
                        && !exists(subjects.get(i).ref()))
                .mapToObj(i -> new Flaw(
                        Flaw.Type.BINDING_TO_NOBODY,
                        subjects.get(i).ref(),
                        "it names " + subjects.get(i).ref().display(),
                        "the request comes from " + who.display(),
                        subjects.get(i).node().at(),
                        true,
                        "bind " + who.display() + " instead",
                        Pointer.of("subjects").child(i).set(object.body(), MisnamedSubjects.account(who))));
    }

    private boolean exists(ObjectRef account) {
        Query query = Query.of(account);
        Lookup lookup = query == null ? null : rbac.snapshot().find(query);
        return lookup == null || lookup instanceof Lookup.Found || lookup instanceof Lookup.Withheld;
    }

    /** A pod that names no account runs as default, and leaves the one that was made for it unused. */
    private Stream<Reason> otherAccounts(ObjectRef who, Permission needed, String scope) {
        return (who.name().equals("default") ? bindings(scope) : Stream.<Resource>of())
                .map(Binding::of)
                .flatMap(binding -> binding.subjects().stream().map(Binding.Subject::ref))
                .filter(account ->
                        account.kind().equals(who.kind()) && account.namespace().equals(who.namespace()))
                .distinct()
                .flatMap(account -> Stream.ofNullable(rbac.granting(Forbidden.userOf(account), scope, needed))
                        .filter(grant -> !Lists.any(
                                rules(grant),
                                rule -> rule.verbs().contains("*")
                                        && rule.resources().contains("*")))
                        .<Reason>map(grant -> new Reason.OtherAccount(account, grant))
                        .filter(reason -> !used(account)));
    }

    private boolean used(ObjectRef account) {
        return Stream.of(Kind.values())
                .filter(Kind::runsPods)
                .flatMap(kind -> (kind == Kind.POD
                                ? rbac.snapshot().list(kind, account.namespace())
                                : rbac.snapshot().known(kind, account.namespace()))
                        .stream())
                .flatMap(object -> Workload.in(object).stream())
                .anyMatch(workload -> Pods.account(workload.pod()).equals(account.name()));
    }

    private Stream<Resource> bindings(String scope) {
        return Stream.concat(
                rbac.snapshot().list(Kind.CLUSTER_ROLE_BINDING, "").stream(),
                scope.isEmpty() ? Stream.of() : rbac.snapshot().list(Kind.ROLE_BINDING, scope).stream());
    }

    private static List<PolicyRule> rules(Grant grant) {
        return requireNonNullElse(grant.rules(), List.of());
    }
}
