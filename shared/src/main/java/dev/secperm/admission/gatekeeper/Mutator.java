package dev.secperm.admission.gatekeeper;

import dev.secperm.admission.request.Location;
import dev.secperm.admission.request.Match;
import dev.secperm.admission.request.Request;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One Gatekeeper mutator.
 *
 * @param mustExist its path tests, by the number of steps in each subPath
 */
public record Mutator(Resource resource, Match match, Location location, Map<Integer, Boolean> mustExist) {

    public static Mutator of(Resource resource) {
        Mapping spec = resource.spec();
        Field<String> text = spec.requiredText("location", resource.ref().display());
        Location location = Location.parse(text);
        Map<Integer, Boolean> tests = new HashMap<>();
        for (Mapping test : spec.mapping("parameters").mappings("pathTests")) {
            List<Location.Step> subPath =
                    Location.parse(test.requiredText("subPath", "a path test")).steps();
            boolean mustExist = Schema.choice(test, "condition", "MustExist", "MustNotExist")
                    .equals("MustExist");
            if (subPath.size() > location.steps().size()
                    || !location.steps().subList(0, subPath.size()).equals(subPath)) {
                throw new BadInputException(test.at(), "subPath must be the start of location");
            } else if (Boolean.valueOf(!mustExist).equals(tests.get(subPath.size()))
                    || (mustExist && tests.containsValue(false))) {
                throw new BadInputException(test.at(), "this path test contradicts an earlier one");
            }
            tests.put(subPath.size(), mustExist);
        }
        String fault = Effects.fault(resource, location);
        if (fault != null) {
            throw new BadInputException(text.at(), fault);
        }
        return new Mutator(resource, Match.of(spec.mapping("match")), location, tests);
    }

    /** Whether its {@code applyTo} covers the request. AssignMetadata has none. */
    boolean appliesTo(Request request) {
        return resource.kind() == Kind.ASSIGN_METADATA
                || resource.spec().mappings("applyTo").stream().anyMatch(entry -> {
                    List<String> operations = entry.texts("operations");
                    return entry.texts("groups").contains(request.group())
                            && entry.texts("versions").contains(request.version())
                            && entry.texts("kinds").contains(request.kind())
                            && (operations.isEmpty()
                                    || operations.contains("*")
                                    || operations.contains(request.operation().name()));
                });
    }

    boolean takesSource(String source) {
        return List.of("All", source).contains(resource.spec().mapping("match").text("source", "All"));
    }

    boolean usesExternalData() {
        return resource.spec().mapping("parameters").mapping("assign").has("externalData");
    }

    Mapping apply(Mapping object, Request request) {
        return location.rewrite(object, new Location.Visitor() {
            @Override
            public @Nullable Node visit(@Nullable Node self, @Nullable Mapping element) {
                return Effects.of(resource, self, request);
            }

            @Override
            public boolean enters(int depth, boolean exists) {
                return mustExist.getOrDefault(depth, exists) == exists;
            }

            @Override
            public boolean createsItems() {
                return true;
            }
        });
    }

    /** Whether the two take one node for different types, or key one list by different fields. */
    boolean conflictsWith(Mutator other) {
        for (int depth = 1;
                depth
                        <= Math.min(
                                location.steps().size(), other.location.steps().size());
                depth++) {
            if (location.steps().get(depth - 1) instanceof Location.Step.Key key
                    && !key.equals(other.location.steps().get(depth - 1))) {
                return false;
            }
            String mine = typeAt(depth);
            String theirs = other.typeAt(depth);
            if (!mine.isEmpty() && !theirs.isEmpty() && !mine.equals(theirs)) {
                return true;
            }
        }
        return false;
    }

    /** Empty for the end of an Assign, which may be anything. */
    private String typeAt(int depth) {
        if (depth < location.steps().size()) {
            return location.steps().get(depth) instanceof Location.Step.Item item
                    ? "list by " + item.field()
                    : "object";
        }
        return resource.kind() == Kind.MODIFY_SET
                ? "set"
                : resource.kind() == Kind.ASSIGN_IMAGE || usesExternalData() ? "string" : "";
    }
}
