package dev.secperm.admission.rules;

import dev.secperm.admission.cel.Undecidable;
import dev.secperm.admission.request.Review;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.SavedSnapshot;
import dev.secperm.snapshot.Selector;
import dev.secperm.snapshot.Snapshot;
import java.util.List;

/** Finds the objects that a {@code paramKind} and a {@code paramRef} name. */
public final class Params {
    private Params() {}

    /**
     * One mapping of extra names for each run of the policy. A missing object that must be there raises {@link BadInputException},
     * and one that is not known raises {@link Undecidable}.
     */
    public static List<Mapping> of(Resource policy, Mapping paramKind, Mapping paramRef, Review review) {
        if (paramKind.fields().isEmpty() || paramRef.fields().isEmpty()) {
            return List.of(Mapping.EMPTY);
        }
        String apiVersion = paramKind.text("apiVersion", "v1");
        String title = paramKind.text("kind", "");
        String namespace = paramRef.text("namespace", review.request().namespace());
        String name = paramRef.text("name", "");
        Kind kind = Kind.of(apiVersion, title);
        Snapshot snapshot = review.snapshot();
        Query query = kind == null ? Query.others(Kind.groupOf(apiVersion), title) : Query.one(kind, namespace, name);
        Lookup lookup = snapshot.find(query);
        List<Resource> beside = Lists.filter(
                snapshot.known(query.kind(), query.namespace()),
                object -> kind != null
                        || !object.metadata().has("namespace")
                        || object.ref().namespace().equals(namespace));
        Selector selector = Selector.of(paramRef.mapping("selector"));
        List<Resource> found = Lists.filter(
                beside,
                object -> name.isEmpty()
                        ? selector.matches(object.labels())
                        : object.ref().name().equals(name));
        String wanted = (title + " " + name).strip();
        if (kind == Kind.SECRET || Lists.any(found, SavedSnapshot::lacksValues)) {
            throw new Undecidable("the values of its parameter, " + wanted + ", are not known");
        } else if (!found.isEmpty()) {
            return Lists.map(found, object -> Nodes.mapping("params", object.body()));
        }
        return ifAbsent(
                lookup,
                !policy.stored()
                        && (!beside.isEmpty()
                                || snapshot.find(Query.one(Kind.NAMESPACE, "", namespace)) instanceof Lookup.Found),
                wanted,
                paramRef);
    }

    /**
     * Handles a parameter that was not found. It counts as missing, and not as unknown, if the policy comes from a file and
     * the files also describe the parameter's namespace.
     */
    private static List<Mapping> ifAbsent(Lookup lookup, boolean described, String wanted, Mapping paramRef) {
        if (!(lookup instanceof Lookup.Absent || (described && lookup instanceof Lookup.NotGiven))) {
            throw new Undecidable("its parameter, " + wanted + ", "
                    + (lookup instanceof Lookup.Withheld withheld ? withheld.reason() : "is not in the input"));
        } else if (paramRef.text("parameterNotFoundAction", "Deny").equals("Deny")) {
            throw new BadInputException(paramRef.at(), "its parameter, " + wanted + ", does not exist");
        }
        return List.of();
    }

    /** The text that goes with a failed check. The parameters come first, since their numbers are the likeliest cures. */
    public static String text(Mapping more, Mapping rules) {
        Mapping params = more.mapping("params");
        return JsonWriter.text(params.with("metadata", null)) + JsonWriter.text(rules);
    }
}
