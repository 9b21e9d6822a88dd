package dev.secperm.admission.policy;

import dev.secperm.admission.cel.Expression;
import dev.secperm.admission.cel.Place;
import dev.secperm.admission.request.Location;
import dev.secperm.admission.request.Match;
import dev.secperm.admission.request.Request;
import dev.secperm.admission.request.Review;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sets or merges a value wherever a condition holds. */
public record Mutation(
        Resource resource,
        Match match,
        Set<Request.Operation> operations,
        Location location,
        FieldTypes types,
        @Nullable Expression when,
        Effect effect) {
    public sealed interface Effect {
        record Constant(Node value) implements Effect {}

        record Computed(Expression value) implements Effect {}

        record Merge(Expression entries) implements Effect {}
    }

    public static Mutation of(Resource resource) {
        Mapping spec =
                PolicyFields.spec(resource, "match", "location", "when", "set", "setExpression", "mergeExpression");
        Field<String> path = spec.requiredText("location", resource.ref().display());
        Location location = Location.parse(path);
        boolean identity = Stream.of("apiVersion", "kind").anyMatch(location::startsWith)
                || Place.of(location.steps()).toString().matches("metadata(\\.(name|namespace|uid))?");
        if (identity || location.endsAtListKey() || location.last() instanceof Location.Step.Item) {
            throw new BadInputException(
                    path.at(),
                    "location must end in a field, and not in one that identifies the object or its list item");
        }
        Match match = PolicyFields.match(spec, "operations");
        FieldTypes types = new FieldTypes(location, match);
        types.checkPath(path.at());
        Node constant = spec.get("set");
        if (constant != null) {
            types.check(constant, constant.at());
        }
        Field<String> when = spec.textField("when");
        return new Mutation(
                resource,
                match,
                operations(spec.mapping("match")),
                location,
                types,
                when == null ? null : new Expression(when, Expression.Result.BOOLEAN),
                effect(spec));
    }

    public ObjectRef ref() {
        return resource.ref();
    }

    public Stream<Expression> expressions() {
        return Stream.of(
                        when,
                        effect instanceof Effect.Computed computed
                                ? computed.value
                                : effect instanceof Effect.Merge merge ? merge.entries : null)
                .filter(Objects::nonNull);
    }

    /** The object as this rule leaves it. Every expression sees the object as it was before. */
    Mapping apply(Review review) {
        return location.rewrite(
                review.object(),
                (self, element) -> valueFor(self, name -> switch (name) {
                    case "self" -> self;
                    case "element" -> element;
                    case "object" -> review.object();
                    case "oldObject" -> review.request().oldObject();
                    case "request" -> describe(review);
                    case "namespaceObject" -> namespace(review);
                    default -> null;
                }));
    }

    /** The new value, or {@code self} if the rule leaves it. A computed null leaves it too: a Mutation removes nothing. */
    private @Nullable Node valueFor(@Nullable Node self, Function<String, @Nullable Node> variables) {
        if (when != null && !when.holds(variables)) {
            return self;
        }
        Node value;
        if (effect instanceof Effect.Merge merge) {
            value = merged(self, merge.entries, variables);
        } else {
            value = effect instanceof Effect.Computed computed
                    ? computed.value.evaluate(variables)
                    : ((Effect.Constant) effect).value;
        }
        if (value == null || Nodes.same(self, value)) {
            return self;
        } else if (!(effect instanceof Effect.Constant)) {
            types.check(value, resource.spec().at());
        }
        return value;
    }

    private @Nullable Node merged(
            @Nullable Node self, Expression expression, Function<String, @Nullable Node> variables) {
        if (!(expression.evaluate(variables) instanceof Mapping entries)) {
            throw expression.wrongType(Expression.Result.MAP);
        } else if (self != null && !(self instanceof Mapping)) {
            throw new BadInputException(
                    resource.spec().at(), "mergeExpression needs a mapping at its location, not " + self.typeName());
        }
        Map<String, Node> fields = new LinkedHashMap<>(self instanceof Mapping existing ? existing.fields() : Map.of());
        entries.fields().keySet().stream()
                .filter(entries::has)
                .forEach(name -> fields.put(name, entries.fields().get(name)));
        return fields.isEmpty() ? self : new Mapping(fields, null);
    }

    private @Nullable Node namespace(Review review) {
        Resource namespace = review.namespace();
        String name = review.request().namespace();
        if (namespace != null || name.isEmpty()) {
            return namespace == null ? null : namespace.body();
        }
        review.notEvaluated(
                ref(), "it reads Namespace " + name + ", which is not known and was taken to have no labels", true);
        return Nodes.mapping(
                "metadata",
                Nodes.mapping(
                        "name",
                        name,
                        "labels",
                        Nodes.mapping("kubernetes.io/metadata.name", name),
                        "annotations",
                        Mapping.EMPTY));
    }

    private static Node describe(Review review) {
        Request request = review.request();
        return Nodes.mapping(
                "operation",
                request.operation(),
                "name",
                request.resource().metadata().text("name", ""),
                "namespace",
                request.namespace(),
                "kind",
                Nodes.mapping("group", request.group(), "version", request.version(), "kind", request.kind()),
                "userInfo",
                review.user().userInfo(),
                "dryRun",
                request.dryRun());
    }

    private static Set<Request.Operation> operations(Mapping match) {
        Set<Request.Operation> operations = EnumSet.noneOf(Request.Operation.class);
        for (Field<String> name : match.textFields("operations")) {
            if (!List.of("CREATE", "UPDATE", "*").contains(name.value())) {
                throw new BadInputException(name.at(), "operations takes CREATE, UPDATE or *");
            }
            operations.addAll(
                    name.value().equals("*")
                            ? List.of(Request.Operation.values())
                            : List.of(Request.Operation.valueOf(name.value())));
        }
        return operations.isEmpty() ? EnumSet.of(Request.Operation.CREATE) : operations;
    }

    private static Effect effect(Mapping spec) {
        if (Stream.of("set", "setExpression", "mergeExpression")
                        .filter(spec::has)
                        .count()
                != 1) {
            throw new BadInputException(
                    spec.at(), "a Mutation needs exactly one of set, setExpression and mergeExpression");
        }
        Node constant = spec.get("set");
        Field<String> computed = spec.textField("setExpression");
        if (constant != null) {
            return new Effect.Constant(constant);
        }
        return computed == null
                ? new Effect.Merge(
                        new Expression(spec.requiredText("mergeExpression", "a Mutation"), Expression.Result.MAP))
                : new Effect.Computed(new Expression(computed, Expression.Result.VALUE));
    }
}
