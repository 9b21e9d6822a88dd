package dev.secperm.snapshot;

import dev.secperm.evidence.Unknown;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Everything the engine may consult. It remembers what was asked for in vain, so that a caller with a cluster can fetch
 * exactly that, add it, and ask the engine again.
 */
public final class Snapshot {
    private static final int MOST_NAMES_FOR_A_NEAR_MISS = 100;

    private final Map<Query, Lookup> answers = new HashMap<>();
    private final Map<Query, Map<String, Resource>> byNamespace = new HashMap<>();
    private final Map<Query, Resource> inAnyNamespace = new HashMap<>();
    private final Map<Query, Resource> volumeOfClaim = new HashMap<>();
    private final List<Resource> otherPolicies = new ArrayList<>();
    private final Set<Query> wanted;
    private long revision;
    private boolean holdsPolicies;
    private boolean backed;
    private KubernetesVersion version = KubernetesVersion.NEWEST_TESTED;

    public Snapshot() {
        this(Collections.synchronizedSet(new LinkedHashSet<>()));
    }

    private Snapshot(Set<Query> wanted) {
        this.wanted = wanted;
    }

    public void setVersion(KubernetesVersion other) {
        version = other;
        revision++;
    }

    /** Whether the version was stated or read from a server. */
    public boolean versionKnown() {
        return version != KubernetesVersion.NEWEST_TESTED;
    }

    /** Grows whenever something is added. */
    public long revision() {
        return revision;
    }

    /** Says that whatever is asked for will be fetched. */
    public void backByCluster() {
        backed = true;
    }

    public boolean mayHoldPolicies() {
        return holdsPolicies || backed;
    }

    public KubernetesVersion version() {
        return version;
    }

    /** Adds an object; of two with one name the later counts, as it would after an apply. */
    public void add(Resource resource) {
        Kind kind = resource.kind();
        if (kind == null) {
            if (resource.otherPolicy()) {
                otherPolicies.add(resource);
                holdsPolicies = true;
            }
            return;
        }
        revision++;
        holdsPolicies |= kind.policy();
        Resource kept = kind == Kind.SECRET ? SecretKeys.only(resource) : resource;
        ObjectRef ref = resource.ref();
        answers.put(Query.one(kind, ref.namespace(), ref.name()), new Lookup.Found(kept));
        inAnyNamespace.put(Query.one(kind, "", ref.name()), kept);
        byNamespace
                .computeIfAbsent(Query.all(kind, ref.namespace()), query -> new LinkedHashMap<>())
                .put(ref.name(), kept);
        if (kind == Kind.PERSISTENT_VOLUME) {
            Mapping claim = resource.spec().mapping("claimRef");
            volumeOfClaim.put(Query.one(Kind.CLAIM, claim.text("namespace", ""), claim.text("name", "")), resource);
        }
    }

    /** Adds a cluster's object, unless the input has its own version of it. */
    public void addBeneath(Resource resource) {
        Kind kind = resource.kind();
        ObjectRef ref = resource.ref();
        if (kind != null && !(answers.get(Query.one(kind, ref.namespace(), ref.name())) instanceof Lookup.Found)) {
            add(resource);
        }
    }

    /** Records why a query added nothing, or nothing more. */
    public void settle(Query query, Lookup answer) {
        answers.putIfAbsent(query, answer);
        holdsPolicies |= query.kind().policy();
        revision++;
    }

    public Lookup find(Query query) {
        Lookup answer = answers.get(query);
        if (answer != null) {
            return answer;
        }
        Lookup ofList = answers.getOrDefault(
                Query.all(query.kind(), query.namespace()), answers.get(Query.all(query.kind(), "")));
        // A cluster may show an object to someone who may not list its kind.
        if (ofList instanceof Lookup.Absent || (ofList != null && !backed)) {
            return ofList;
        }
        if (backed) {
            wanted.add(query);
        }
        return new Lookup.NotGiven();
    }

    /** The known objects of a kind, after asking for all of them. */
    public Collection<Resource> list(Kind kind, String namespace) {
        find(Query.all(kind, namespace));
        return known(kind, namespace);
    }

    /** The known objects of a kind, without asking for more. */
    public Collection<Resource> known(Kind kind, String namespace) {
        return byNamespace.getOrDefault(Query.all(kind, namespace), Map.of()).values();
    }

    /** Those from files. In a cluster, their webhooks stand for them. */
    public List<Resource> otherPolicies() {
        return Collections.unmodifiableList(otherPolicies);
    }

    /** The namespaces that hold a known object of this kind, sorted. */
    public List<String> namespacesOf(Kind kind) {
        return byNamespace.keySet().stream()
                .filter(query -> query.kind() == kind)
                .map(Query::namespace)
                .sorted()
                .toList();
    }

    /** A snapshot that has these objects too. What it misses is wanted by this one. */
    public Snapshot with(List<Resource> objects) {
        Snapshot copy = new Snapshot(wanted);
        copy.answers.putAll(answers);
        byNamespace.forEach((query, named) -> copy.byNamespace.put(query, new LinkedHashMap<>(named)));
        copy.inAnyNamespace.putAll(inAnyNamespace);
        copy.volumeOfClaim.putAll(volumeOfClaim);
        copy.otherPolicies.addAll(otherPolicies);
        copy.holdsPolicies = holdsPolicies;
        copy.backed = backed;
        copy.version = version;
        objects.forEach(copy::add);
        return copy;
    }

    /** Whether a cluster has listed all objects of this kind. */
    public boolean complete(Kind kind, String namespace) {
        return find(Query.all(kind, namespace)) instanceof Lookup.Absent;
    }

    /** An object of this kind and name in whichever namespace. */
    public @Nullable Resource namesake(Query query) {
        return inAnyNamespace.get(Query.one(query.kind(), "", query.name()));
    }

    /** The name of a known object in the same namespace that this one was probably meant to be. */
    public @Nullable String nearMiss(Query query) {
        Set<String> names = byNamespace
                .getOrDefault(Query.all(query.kind(), query.namespace()), Map.of())
                .keySet();
        // Among very many names a near miss is chance, and looking for one would make the cost quadratic.
        return names.size() > MOST_NAMES_FOR_A_NEAR_MISS ? null : NearMiss.among(names, query.name());
    }

    /** The known PersistentVolume whose {@code claimRef} names this claim. */
    public @Nullable Resource reservedFor(String namespace, String claim) {
        return volumeOfClaim.get(Query.one(Kind.CLAIM, namespace, claim));
    }

    /** The unanswered queries since the last call. */
    public List<Query> takeWanted() {
        List<Query> taken =
                wanted.stream().filter(query -> !answers.containsKey(query)).toList();
        wanted.clear();
        return taken;
    }

    /** Words a failed lookup as an unknown about its object. */
    public Unknown unknown(Query query, String what) {
        String command = query.command();
        if (find(query) instanceof Lookup.Withheld withheld) {
            String ask = query.kind() == Kind.SECRET ? command.replaceFirst("get", "describe") : command + " -o yaml";
            return new Unknown(query.ref(), what + ", since it " + withheld.reason(), ask + ", run by someone who may");
        }
        if (find(query) instanceof Lookup.Absent) {
            return new Unknown(query.ref(), what + ", since it does not exist yet", command);
        }
        return new Unknown(
                query.ref(),
                what + ", since it is not in the input",
                "--live, or --given with the output of " + command + " -o yaml");
    }
}
