package dev.secperm.admission.settling;

import dev.secperm.admission.cel.Place;
import dev.secperm.admission.cel.Reads;
import dev.secperm.admission.policy.Footprint;
import dev.secperm.admission.policy.Mutations;
import dev.secperm.admission.request.Match;
import dev.secperm.admission.request.Remark;
import dev.secperm.admission.request.Request;
import dev.secperm.admission.request.Review;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.User;
import dev.secperm.snapshot.Selector;
import dev.secperm.snapshot.Snapshot;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An object on which a set of mutations does not settle, found by running them on objects made of their own literals. */
public record Witness(Request request, Remark.Unsettled outcome) {
    private static final int TRIES = 400;
    private static final List<Node> PLAIN_VALUES = List.of(Nodes.of("a"), Nodes.of(0), Nodes.of(true), Nodes.of("1Gi"));

    /** Null if none is found, which proves nothing. The object is made for the suspects, but meets all the rules. */
    public static @Nullable Witness search(List<Footprint> suspects, Mutations all) {
        Random random = new Random(0);
        List<Node> values = suspects.stream()
                .flatMap(rule -> Stream.concat(
                        rule.rule().expressions().flatMap(expression -> expression.literals().stream()),
                        rule.writes().stream().map(Footprint.Write::constant).filter(Objects::nonNull)))
                .toList();
        List<Place> places = suspects.stream()
                .flatMap(rule -> Stream.concat(
                        rule.reads().stream().filter(read -> !read.presence()).map(Reads.Read::place),
                        rule.writes().stream().map(Footprint.Write::place)))
                .filter(place -> place.depth() > 0)
                .distinct()
                .toList();
        List<ObjectRef> names = suspects.stream().map(rule -> rule.rule().ref()).toList();
        for (int i = 0; i < TRIES; i++) {
            Mapping object = Mapping.EMPTY;
            for (Place place : places) {
                Node value = pick(values.isEmpty() || random.nextInt(4) == 0 ? PLAIN_VALUES : values, random);
                object = random.nextInt(5) > 0 && put(object, place.parts(), value) instanceof Mapping more
                        ? more
                        : object;
            }
            Witness witness = attempt(object, suspects, all, random);
            if (witness != null && !Collections.disjoint(witness.outcome.rules(), names)) {
                return witness;
            }
        }
        return null;
    }

    private static @Nullable Witness attempt(Mapping fields, List<Footprint> suspects, Mutations all, Random random) {
        List<Match> matches = suspects.stream().map(rule -> rule.rule().match()).toList();
        Match.Kinds kinds = pickOr(
                matches.stream().flatMap(match -> match.kinds().stream()),
                new Match.Kinds(List.of(), List.of()),
                random);
        String title = pickOr(kinds.kinds().stream().filter(kind -> !kind.equals("*")), "Pod", random);
        Kind known = Kind.named(title);
        String group = pickOr(
                kinds.groups().stream().filter(name -> !name.equals("*")), known == null ? "" : known.group(), random);
        String namespace = pickOr(matches.stream().flatMap(match -> match.namespaces().stream()), "default", random)
                .replace("*", "a");
        String name = pickOr(matches.stream().map(Match::name).filter(text -> !text.isEmpty()), "example", random)
                .replace("*", "a");
        try {
            Mapping labels = satisfying(
                    fields.mapping("metadata").mapping("labels"),
                    matches.stream().map(Match::labels).filter(selector -> random.nextInt(4) > 0));
            Mapping body = Nodes.mapping("apiVersion", group.isEmpty() ? "v1" : group + "/v1", "kind", title);
            for (String field : fields.fields().keySet()) {
                body = body.with(field, fields.get(field));
            }
            body = body.with(
                    "metadata",
                    body.mapping("metadata")
                            .with("name", Nodes.of(name))
                            .with("labels", labels.fields().isEmpty() ? null : labels));
            Snapshot snapshot = Snapshot.EMPTY
                    .builder()
                    .add(Resource.of(
                            Kind.NAMESPACE,
                            "",
                            namespace,
                            Pointer.of("metadata", "labels")
                                    .set(
                                            Mapping.EMPTY,
                                            satisfying(
                                                    Mapping.EMPTY,
                                                    matches.stream().map(Match::namespaceLabels)))))
                    .build();
            Request.Operation operation =
                    pick(List.copyOf(pick(suspects, random).rule().operations()), random);
            Request request = new Request(
                    Resource.of(body, body.text("apiVersion", ""), title, namespace),
                    operation,
                    operation == Request.Operation.UPDATE ? body : null,
                    User.ANYONE,
                    "",
                    false);
            Review review = new Review(request, snapshot);
            all.admit(review);
            return review.remarks().unsettled().stream()
                    .findFirst()
                    .map(outcome -> new Witness(request, outcome))
                    .orElse(null);
        } catch (BadInputException e) {
            // The random values made something that is not an object.
            return null;
        }
    }

    private static Mapping satisfying(Mapping labels, Stream<Selector> selectors) {
        Mapping result = labels;
        for (Selector.Term term :
                selectors.flatMap(selector -> selector.terms().stream()).toList()) {
            if (!term.matches(result)) {
                boolean wanted = term.operator().equals("In") || term.operator().equals("Exists");
                result = result.with(
                        term.key(),
                        wanted ? Nodes.of(term.values().stream().findFirst().orElse("a")) : null);
            }
        }
        return result;
    }

    private static Node put(@Nullable Node node, List<Place.Part> parts, Node value) {
        if (parts.isEmpty()) {
            return node instanceof Mapping ? node : value;
        }
        List<Place.Part> rest = parts.subList(1, parts.size());
        if (parts.get(0) instanceof Place.Part.Item item) {
            Node first = node instanceof Node.Sequence list && !list.items().isEmpty()
                    ? list.items().get(0)
                    : item.field().isEmpty()
                            ? null
                            : Nodes.mapping(item.field(), Objects.requireNonNullElse(item.value(), "a"));
            return Nodes.of(List.of(put(first, rest, value)));
        }
        String key = parts.get(0) instanceof Place.Part.Key literal
                ? literal.name()
                : ((Place.Part.Prefix) parts.get(0)).start() + "a";
        Mapping mapping = node instanceof Mapping existing ? existing : Mapping.EMPTY;
        return mapping.with(key, put(mapping.get(key), rest, value));
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static <T> T pickOr(Stream<T> choices, T otherwise, Random random) {
        List<T> all = choices.toList();
        return all.isEmpty() ? otherwise : pick(all, random);
    }
}
