package dev.secperm.admission.cel;

import dev.secperm.admission.request.Location;
import dev.secperm.evidence.Lists;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A set of fields in an object, such as every container's image. */
public record Place(List<Part> parts) {
    public static final Place ROOT = new Place(List.of());

    public sealed interface Part {
        /** Any key or item at all. */
        Part ANY = new Prefix("");

        record Key(String name) implements Part {}

        /** Any key that starts so. */
        record Prefix(String start) implements Part {}

        /** A list's items whose field has this value; null for all. */
        record Item(String field, @Nullable Object value) implements Part {}
    }

    public static Place of(List<Location.Step> steps) {
        return new Place(steps.stream()
                .<Part>map(step -> step instanceof Location.Step.Item item
                        ? new Part.Item(item.field(), item.value())
                        : new Part.Key(((Location.Step.Key) step).name()))
                .toList());
    }

    public Place child(Part part) {
        return new Place(Lists.plus(parts, part));
    }

    public Place key(String name) {
        return child(new Part.Key(name));
    }

    public int depth() {
        return parts.size();
    }

    /** Whether the two places may share a field, or one may lie inside the other. */
    public boolean overlaps(Place other) {
        return IntStream.range(0, Math.min(depth(), other.depth()))
                .allMatch(i -> meet(parts.get(i), other.parts.get(i)));
    }

    /** Whether the first {@code depth} parts are all spelt out, with no computed key among them. */
    public boolean literal(int depth) {
        return parts.stream().limit(depth).noneMatch(Part.Prefix.class::isInstance);
    }

    private static boolean meet(Part a, Part b) {
        if (a instanceof Part.Prefix prefix) {
            return prefix.start.isEmpty()
                    || (b instanceof Part.Key key && key.name.startsWith(prefix.start))
                    || (b instanceof Part.Prefix other
                            && (other.start.startsWith(prefix.start) || prefix.start.startsWith(other.start)));
        } else if (a instanceof Part.Item x && b instanceof Part.Item y) {
            return x.value == null || y.value == null || !x.field.equals(y.field) || x.value.equals(y.value);
        }
        return b instanceof Part.Prefix ? meet(b, a) : a.equals(b);
    }

    @Override
    public String toString() {
        return parts.stream()
                .map(part -> {
                    if (part instanceof Part.Item item) {
                        return item.field.isEmpty()
                                ? "[*]"
                                : "[" + item.field + ": " + Objects.toString(item.value, "*") + "]";
                    }
                    return "." + (part instanceof Part.Key key ? key.name : ((Part.Prefix) part).start + "*");
                })
                .collect(Collectors.joining())
                .replaceFirst("^\\.", "");
    }
}
