package dev.secperm.admission.gatekeeper;

import dev.secperm.admission.request.Location;
import dev.secperm.admission.request.Request;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What each kind of mutator does at the end of its location. */
final class Effects {
    private static final Pattern IMAGE = Pattern.compile("(?s)(?:(localhost|[^/.:]*+[.:][^/]*+)/)?([^:@]*+)(.*)");

    private Effects() {}

    /** Why Gatekeeper would not load the mutator; null if it would. */
    static @Nullable String fault(Resource mutator, Location location) {
        List<Location.Step> steps = location.steps();
        if (mutator.kind() == Kind.ASSIGN_METADATA) {
            boolean fits = steps.size() == 3
                    && location.startsWith("metadata")
                    && steps.get(1) instanceof Location.Step.Key key
                    && List.of("labels", "annotations").contains(key.name());
            return fits ? null : "AssignMetadata sets only metadata.labels.KEY or metadata.annotations.KEY";
        } else if (location.startsWith("metadata") || location.endsAtListKey()) {
            return "this mutator may change neither metadata nor the key of a list";
        } else if (mutator.spec().list("applyTo").isEmpty()) {
            return "this mutator needs applyTo";
        } else if (location.last() instanceof Location.Step.Item item) {
            Object key = Nodes.scalar(
                    Pointer.of("parameters", "assign", "value", item.field()).in(mutator.spec()));
            return key != null && key.equals(item.value())
                    ? null
                    : "a location that ends in a list item needs an Assign whose value has the same key";
        }
        return null;
    }

    static @Nullable Node of(Resource mutator, @Nullable Node self, Request request) {
        Mapping parameters = mutator.spec().mapping("parameters");
        if (mutator.kind() == Kind.MODIFY_SET) {
            return modifiedSet(parameters, self);
        } else if (mutator.kind() == Kind.ASSIGN_IMAGE) {
            return image(parameters, self instanceof Node.Text image ? image.value() : "");
        } else if (mutator.kind() == Kind.ASSIGN_METADATA && self != null) {
            return self;
        }
        Mapping assign = parameters.mapping("assign");
        return switch (assign.mapping("fromMetadata").text("field", "")) {
            case "name" -> Nodes.of(request.resource().metadata().text("name", ""));
            case "namespace" -> Nodes.of(request.namespace());
            default -> assign.has("value") ? assign.get("value") : self;
        };
    }

    private static @Nullable Node modifiedSet(Mapping parameters, @Nullable Node self) {
        if (self != null && !(self instanceof Node.Sequence)) {
            throw new BadInputException(
                    self.at(), "its location expects a list where the object has " + self.typeName());
        }
        List<Node> items = new ArrayList<>(self instanceof Node.Sequence list ? list.items() : List.of());
        boolean prunes = parameters.text("operation", "merge").equals("prune");
        for (Node value : parameters.mapping("values").list("fromList")) {
            if (prunes) {
                items.removeIf(item -> Nodes.same(item, value));
            } else if (items.stream().noneMatch(item -> Nodes.same(item, value))) {
                items.add(value);
            }
        }
        return self == null && prunes ? null : Nodes.of(items);
    }

    private static Node image(Mapping parameters, String image) {
        MatchResult parts = IMAGE.matcher(image).results().findFirst().orElseThrow();
        String domain = parameters.text("assignDomain", Objects.toString(parts.group(1), ""));
        return Nodes.of((domain.isEmpty() ? "" : domain + "/")
                + parameters.text("assignPath", parts.group(2))
                + parameters.text("assignTag", parts.group(3)));
    }
}
