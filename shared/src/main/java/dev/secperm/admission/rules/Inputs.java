package dev.secperm.admission.rules;

import dev.secperm.admission.cel.Undecidable;
import dev.secperm.admission.request.Request;
import dev.secperm.admission.request.Review;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What expressions may read of one request. */
public final class Inputs {
    private final Review review;
    private final boolean validating;
    private final Map<Mapping, Mapping> serialised = new IdentityHashMap<>();

    private Inputs(Review review, boolean validating) {
        this.review = review;
        this.validating = validating;
    }

    public static Inputs toMutate(Review review) {
        return new Inputs(review, false);
    }

    /** By now an object that asks for a generated name has one. */
    public static Inputs toValidate(Review review) {
        return new Inputs(review, true);
    }

    public Review review() {
        return review;
    }

    /** The names for one version of the object. {@code more} has those that its engine adds, such as {@code params}. */
    public Function<String, @Nullable Node> of(Mapping object, Mapping more) {
        Mapping old = review.request().oldObject();
        return name -> switch (name) {
            case "object" -> seen(object);
            case "oldObject" -> old == null ? null : seen(old);
            case "request" -> request();
            case "namespaceObject" -> namespace();
            default -> more.get(name);
        };
    }

    /** The object with a name such as the API server would make for it, if it has none. */
    public static Mapping named(Mapping object) {
        Mapping metadata = object.mapping("metadata");
        return metadata.has("name")
                ? object
                : object.with("metadata", metadata.with("name", Nodes.of(metadata.text("generateName", "") + "xxxxx")));
    }

    private Mapping seen(Mapping object) {
        Kind kind = review.request().resource().kind();
        return serialised.computeIfAbsent(object, key -> {
            Mapping whole = validating ? named(object) : object;
            return kind != null && kind.runsPods() ? Serialised.of(whole) : whole;
        });
    }

    private Mapping request() {
        Request request = review.request();
        Mapping kind = Nodes.mapping("group", request.group(), "version", request.version(), "kind", request.kind());
        Mapping resource = Nodes.mapping(
                "group", request.group(), "version", request.version(), "resource", Kind.pluralOf(request.kind()));

        return Nodes.mapping(
                "operation",
                request.operation(),
                "name",
                Pointer.of("metadata", "name").in(seen(review.object())),
                "namespace",
                request.namespace().isEmpty() ? null : request.namespace(),
                "kind",
                kind,
                "requestKind",
                kind,
                "resource",
                resource,
                "requestResource",
                resource,
                "userInfo",
                review.user().userInfo(),
                "dryRun",
                request.dryRun());
    }

    private @Nullable Mapping namespace() {
        String name = review.request().namespace();
        Resource known = review.namespace();
        if (known != null) {
            return Pointer.of("metadata", "labels", "kubernetes.io/metadata.name")
                    .set(known.body(), Nodes.of(name));
        }
        Node unknown = Undecidable.hiding(Mapping.EMPTY, "it reads Namespace " + name + ", which is not known");
        return name.isEmpty()
                ? null
                : Nodes.mapping("metadata", Nodes.mapping("name", name, "labels", unknown, "annotations", unknown));
    }
}
