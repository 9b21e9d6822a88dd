package dev.secperm.grant;

import dev.secperm.admission.scc.Permissiveness;
import dev.secperm.admission.scc.Sccs;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.EffectiveRights;
import dev.secperm.rbac.Grant;
import dev.secperm.rbac.Permission;
import dev.secperm.rbac.Rbac;
import dev.secperm.rbac.RuleSets;
import dev.secperm.rbac.User;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Pods;
import dev.secperm.workload.Workload;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * If workloads that share a service account need different policies, gives each policy an account of its own. Those that
 * need the least keep the original, so the order of the input does not matter.
 */
public final class Planner {
    private static final String CLONED_FROM = "secperm.dev/cloned-from";
    private static final String MADE_BY = "secperm.dev/made-by";
    private static final Pattern ACCOUNT_NAME =
            Pattern.compile("(?=.{1,253}\\z)[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*");
    private static final Pattern CLOUD_IDENTITY = Pattern.compile(
            "eks\\.amazonaws\\.com/role-arn|iam\\.gke\\.io/gcp-service-account|azure\\.workload\\.identity/client-id");

    private final Snapshot snapshot;
    private final Rbac rbac;
    private final Kind kind;
    private final Map<String, String> policyOfLevel;
    private final Map<ObjectRef, Plan.Addition> additions =
            new TreeMap<>(Comparator.comparing(ObjectRef::kind).reversed().thenComparing(ObjectRef::toString));
    private final Map<Resource, Mapping> changes = new IdentityHashMap<>();
    private final Set<String> notes = new TreeSet<>();

    public Planner(Snapshot snapshot, Kind kind, Map<String, String> policyOfLevel) {
        this.snapshot = snapshot;
        this.rbac = new Rbac(snapshot, Sccs.ROLES);
        this.kind = kind;
        this.policyOfLevel = policyOfLevel;
    }

    /** Only objects among the {@code input} are changed. */
    public Plan plan(List<Map.Entry<Workload, RequiredPolicy>> needs, List<Resource> input) {
        Map<ObjectRef, List<Map.Entry<Workload, RequiredPolicy>>> byAccount = needs.stream()
                .collect(Collectors.groupingBy(
                        entry -> origin(entry.getKey(), entry.getValue()),
                        () -> new TreeMap<>(Comparator.comparing(ObjectRef::toString)),
                        Collectors.toList()));
        byAccount.forEach((account, members) -> split(account, members, input));
        return new Plan(
                List.copyOf(additions.values()),
                changes.entrySet().stream()
                        .map(change -> Map.entry(change.getKey(), change.getValue()))
                        // Objects in several files may share a name, and the map has no order of its own.
                        .sorted(Comparator.comparing(change -> change.getKey().ref() + " "
                                + change.getKey().body().at()))
                        .toList(),
                List.copyOf(notes));
    }

    private void split(ObjectRef account, List<Map.Entry<Workload, RequiredPolicy>> members, List<Resource> input) {
        List<RequiredPolicy> needs = members.stream()
                .map(Map.Entry::getValue)
                .distinct()
                .sorted(Comparator.comparingInt(RequiredPolicy::width).thenComparing(RequiredPolicy::name))
                .toList();
        for (RequiredPolicy need : needs) {
            boolean keeps = need.equals(needs.get(0))
                    && !(account.name().equals("default") && need.width() >= Permissiveness.HOST_ACCESS);
            String name = keeps ? account.name() : cloneOf(account, need, input);
            if (!ACCOUNT_NAME.matcher(name).matches()) {
                notes.add("no cluster accepts an account named " + name
                        + "; use at most 253 lower-case letters, digits, '-' and '.'");
            }
            grantUse(account.namespace(), name, need);
            members.stream()
                    .filter(member -> member.getValue().equals(need)
                            && !Pods.account(member.getKey().pod()).equals(name))
                    .map(Map.Entry::getKey)
                    .forEach(workload -> {
                        Pointer spec = workload.template().child("spec");
                        Mapping body = changes.getOrDefault(
                                workload.resource(), workload.resource().body());
                        changes.put(
                                workload.resource(),
                                spec.child("serviceAccountName")
                                        .set(spec.child("serviceAccount").set(body, null), Nodes.of(name)));
                    });
        }
    }

    /** The account that the workload had before any earlier run cloned it, so that a second run gives the same plan. */
    private ObjectRef origin(Workload workload, RequiredPolicy need) {
        String name = Pods.account(workload.pod());
        Resource account = find(Kind.SERVICE_ACCOUNT, workload.namespace(), name);
        String origin = account == null
                ? name.replaceFirst("(?<=.)-" + Pattern.quote(need.name()) + "(-[0-9]+)?$", "")
                : Objects.requireNonNullElse(account.annotation(CLONED_FROM), name);
        boolean known = account != null
                || origin.equals("default")
                || find(Kind.SERVICE_ACCOUNT, workload.namespace(), origin) != null;
        return new ObjectRef(Kind.SERVICE_ACCOUNT.title(), workload.namespace(), known ? origin : name);
    }

    private String cloneOf(ObjectRef account, RequiredPolicy need, List<Resource> input) {
        Resource original = find(Kind.SERVICE_ACCOUNT, account.namespace(), account.name());
        Mapping body = original == null ? Mapping.EMPTY : original.body();
        Mapping annotations = Pods.annotations(body)
                .with("kubectl.kubernetes.io/last-applied-configuration", null)
                .with(CLONED_FROM, Nodes.of(account.name()));
        String name = add(
                Kind.SERVICE_ACCOUNT,
                account.namespace(),
                account.name() + "-" + need.name(),
                null,
                Nodes.mapping(
                        "metadata",
                        Nodes.mapping("annotations", annotations),
                        "imagePullSecrets",
                        body.get("imagePullSecrets"),
                        "automountServiceAccountToken",
                        body.get("automountServiceAccountToken")));
        annotations.fields().keySet().stream()
                .filter(key -> CLOUD_IDENTITY.matcher(key).matches())
                .forEach(key -> notes.add("the cloud identity in " + key + " trusts the name " + account.name()
                        + "; it must be told to trust " + name + " too"));
        if (original == null && !account.name().equals("default")) {
            notes.add(account.display() + " is not in the input, so " + name
                    + " lacks any pull secrets and annotations that it has");
        }
        User user = User.account(account.namespace(), account.name());
        rbac.lookEverywhere();
        for (Grant grant :
                Lists.join(rbac.grants(user, account.namespace()), rbac.grantsElsewhere(user, account.namespace()))) {
            if (!grant.subject().group()) {
                carryOver(grant, name, need, input);
            }
        }
        return name;
    }

    /**
     * Binds the clone to the grant's role. A binding that grants only the policy is moved instead, so that the original
     * account loses it.
     */
    private void carryOver(Grant grant, String clone, RequiredPolicy need, List<Resource> input) {
        Resource binding = grant.binding().resource();
        String namespace = Objects.requireNonNullElse(
                        User.accountNamed(grant.subject().principal()),
                        grant.subject().ref())
                .namespace();
        boolean grantsPolicy = Lists.any(Permission.toUse(kind, policy(need)), grant::allows);
        boolean onlyPolicies = !EffectiveRights.policies(grant).isEmpty()
                && Objects.requireNonNull(grant.rules()).stream()
                        .allMatch(rule -> rule.verbs().equals(List.of("use")));
        if (!onlyPolicies) {
            add(
                    Objects.requireNonNull(binding.kind()),
                    binding.ref().namespace(),
                    binding.ref().name() + "-" + (binding.ref().namespace().equals(namespace) ? "" : namespace + "-")
                            + clone,
                    null,
                    Nodes.mapping(
                            "roleRef", binding.body().get("roleRef"), "subjects", List.of(subject(namespace, clone))));
        }
        Resource editable = input.stream()
                .filter(object -> object.ref().equals(binding.ref()))
                .findFirst()
                .orElse(null);
        if (grantsPolicy
                && onlyPolicies
                && editable != null
                && grant.subject().ref().kind().equals(Kind.SERVICE_ACCOUNT.title())) {
            changes.put(
                    editable,
                    Pointer.of("subjects")
                            .child(grant.binding().subjects().indexOf(grant.subject()))
                            .child("name")
                            .set(changes.getOrDefault(editable, editable.body()), Nodes.of(clone)));
        } else if (grantsPolicy && binding.annotation(MADE_BY) == null) {
            notes.add(binding.ref().display() + " still lets "
                    + grant.subject().ref().display() + " use " + policy(need) + "; remove that right");
        }
    }

    private void grantUse(String namespace, String account, RequiredPolicy need) {
        String role = add(
                Kind.ROLE,
                namespace,
                "use-" + (kind == Kind.SCC ? "scc-" : "psp-") + need.name(),
                need,
                Nodes.mapping(
                        "rules",
                        RuleSets.compact(List.of(new Permission("use", kind.group(), kind.plural(), policy(need))))));
        add(
                Kind.ROLE_BINDING,
                namespace,
                account + "-" + role,
                need,
                Nodes.mapping(
                        "roleRef",
                        Nodes.mapping("apiGroup", Kind.ROLE.group(), "kind", Kind.ROLE.title(), "name", role),
                        "subjects",
                        List.of(subject(namespace, account))));
    }

    /** Adds an object and returns its name. If an object that secperm did not make has the wanted name, a number is appended. */
    private String add(Kind type, String namespace, String wanted, @Nullable RequiredPolicy uses, Mapping fields) {
        String name = Stream.iterate(1, n -> n + 1)
                .map(n -> n == 1 ? wanted : wanted + "-" + n)
                .filter(candidate -> {
                    Resource taken = find(type, namespace, candidate);
                    return taken == null || taken.annotation(MADE_BY) != null;
                })
                .findFirst()
                .orElseThrow();
        Resource object =
                Resource.of(type, namespace, name, Pods.annotation(MADE_BY).set(fields, Nodes.of("grant")));
        additions.put(object.ref(), new Plan.Addition(object, uses));
        return name;
    }

    private String policy(RequiredPolicy need) {
        return policyOfLevel.getOrDefault(need.name(), need.name());
    }

    private @Nullable Resource find(Kind type, String namespace, String name) {
        return snapshot.find(Query.one(type, namespace, name)).orNull();
    }

    private static Mapping subject(String namespace, String name) {
        return Nodes.mapping("kind", Kind.SERVICE_ACCOUNT.title(), "name", name, "namespace", namespace);
    }
}
