package dev.secperm.admission.request;

import dev.secperm.evidence.Attribution;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Placeholders;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.User;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Selector;
import dev.secperm.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One request, with its object as the policies so far have left it. */
public final class Review {
    private record Step(Mapping before, Mapping after, Attribution by) {}

    private final Request request;
    private final Snapshot snapshot;
    private final @Nullable String recordedPolicy;
    private final Set<Remark> remarks = new LinkedHashSet<>();
    private final List<Step> steps = new ArrayList<>();
    private Mapping object;
    private boolean refused;
    private boolean reinvoked;

    public Review(Request request, Snapshot snapshot) {
        this(request, snapshot, null);
    }

    /** {@code recordedPolicy} names the SCC or PSP that is known to have won. */
    public Review(Request request, Snapshot snapshot, @Nullable String recordedPolicy) {
        this.request = request;
        this.snapshot = snapshot;
        this.recordedPolicy = recordedPolicy;
        this.object = request.resource().body();
    }

    public Request request() {
        return request;
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    public @Nullable String recordedPolicy() {
        return recordedPolicy;
    }

    public Remarks remarks() {
        return remarks.isEmpty() ? Remarks.NONE : new Remarks(List.copyOf(remarks));
    }

    public void remark(Remark remark) {
        remarks.add(remark);
    }

    public void note(Cause context) {
        remark(new Remark.Context(context));
    }

    public void warn(String text) {
        remark(new Remark.Warning(text));
    }

    public void notEvaluated(ObjectRef policy, String reason, boolean mutates) {
        remark(new Remark.NotEvaluated(policy, reason, mutates));
    }

    /** Takes the place of any earlier choice among SCCs or PSPs. */
    public void choose(List<Remark.Choice> choices) {
        remarks.removeIf(Remark.Choice.class::isInstance);
        remarks.addAll(choices);
    }

    /** Whether a webhook or a policy has changed the object, so that the plugins get a second round. */
    public boolean reinvoked() {
        return reinvoked;
    }

    public void reinvoke() {
        reinvoked = true;
    }

    public Mapping object() {
        return object;
    }

    public User user() {
        return Objects.requireNonNullElseGet(request.user(), () -> User.caller(snapshot));
    }

    /** Null if the object has none, or the snapshot lacks it. */
    public @Nullable Resource namespace() {
        return request.namespace().isEmpty()
                ? null
                : snapshot.find(Query.one(Kind.NAMESPACE, "", request.namespace()))
                        .orNull();
    }

    /** Takes the object as a policy left it. Each value that differs is marked as that policy's. */
    public boolean change(Mapping changed, Attribution by) {
        if (Nodes.same(object, changed)) {
            return false;
        }
        Mapping before = object;
        object = (Mapping) Nodes.stamp(before, changed, by);
        steps.add(new Step(before, object, by));
        return true;
    }

    /** Fills in what a change has left unset, as the API server does after each. */
    public void fillDefaults() {
        object = Defaults.fields(request, object);
    }

    /** Runs the API server's built-in plugins again, so that an added container gets the token too. */
    public void repeatPlugins() {
        Mapping again = request.createsPod() ? PodPlugins.apply(object, request.namespace(), snapshot) : object;
        object = Nodes.same(object, again) ? object : again;
    }

    /** A point that {@link #undo} can return to. */
    public int mark() {
        return steps.size();
    }

    public void undo(int mark) {
        if (mark < steps.size()) {
            object = steps.get(mark).before();
            steps.subList(mark, steps.size()).clear();
        }
    }

    /** Who removed the value at this path. It is gone, so it cannot carry a mark of its own. */
    public @Nullable Attribution remover(Pointer path) {
        for (int i = steps.size() - 1; i >= 0; i--) {
            Step step = steps.get(i);
            if (Difference.between(step.before(), step.after()).stream()
                    .anyMatch(change -> change.previous() != null && path.startsWith(change.path()))) {
                return step.by();
            }
        }
        return null;
    }

    /** Whether a namespace selector takes this request. A namespace that is not known still has its name as a label. */
    public Truth namespaceMatches(Selector selector) {
        boolean isNamespace = request.resource().kind() == Kind.NAMESPACE;
        if (selector.terms().isEmpty() || (request.namespace().isEmpty() && !isNamespace)) {
            return Truth.YES;
        }
        Resource namespace = isNamespace ? request.resource().withBody(object) : namespace();
        String nameLabel = "kubernetes.io/metadata.name";
        Mapping labels = (namespace == null ? Mapping.EMPTY : namespace.labels())
                .with(
                        nameLabel,
                        Nodes.of(
                                namespace == null
                                        ? request.namespace()
                                        : namespace.ref().name()));
        return selector.terms().stream()
                .map(term -> namespace == null && !term.key().equals(nameLabel)
                        ? Truth.UNKNOWN
                        : Truth.of(term.matches(labels)))
                .reduce(Truth.YES, Truth::and);
    }

    /** Whether a policy applies. One that may or may not is recorded as not evaluated. */
    public boolean applies(Truth match, ObjectRef policy, boolean mutates) {
        if (match == Truth.UNKNOWN) {
            notEvaluated(
                    policy,
                    "it selects by the labels of Namespace " + request.namespace() + ", which are not known",
                    mutates);
        }
        return match == Truth.YES;
    }

    public void refuse(ObjectRef policy, String summary, List<Violation> violations) {
        refuse(policy, summary, violations, List.of());
    }

    /**
     * A placeholder may stand for an allowed value, so a policy that objects only to placeholders is reported as not
     * evaluated.
     */
    public void refuse(ObjectRef policy, String summary, List<Violation> violations, List<Cause> because) {
        List<Violation> certain = Lists.filter(violations, violation -> !hidden(violation.path()));
        if (certain.isEmpty() && !violations.isEmpty()) {
            notEvaluated(policy, "it checks a field whose value is a placeholder", false);
        } else {
            refused = true;
            remark(new Refusal(policy, summary, certain, because, Evidence.DERIVED));
        }
    }

    public boolean refused() {
        return refused;
    }

    private boolean hidden(Pointer path) {
        Node node = path.in(object);
        return Placeholders.unknown(node)
                || (node instanceof Node.Sequence list && Lists.any(list.items(), Placeholders::unknown))
                || (node == null && !path.steps().isEmpty() && hidden(path.parent()));
    }
}
