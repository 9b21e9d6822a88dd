package dev.secperm.admission.cel;

import dev.cel.common.types.CelType;
import dev.cel.common.types.ListType;
import dev.cel.common.types.OpaqueType;
import dev.cel.common.types.SimpleType;
import dev.secperm.evidence.Lists;
import dev.secperm.knowledge.ImageName;
import dev.secperm.manifest.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Kubernetes' functions on lists and patterns, and Kyverno's on image names. */
@SuppressWarnings("Immutable") // The bodies capture only other pure functions.
final class PolicyFunctions {
    private PolicyFunctions() {}

    static List<Overload> all() {
        CelType text = SimpleType.STRING;
        CelType list = ListType.create(SimpleType.DYN);
        CelType image = OpaqueType.create("kyverno.Image");
        return List.of(
                position("@indexOf", List::indexOf, String::indexOf),
                position("@lastIndexOf", List::lastIndexOf, String::lastIndexOf),
                new Overload(
                        "isSorted",
                        true,
                        SimpleType.BOOL,
                        List.of(list),
                        given -> items(given).equals(sorted(given))),
                new Overload(
                        "min",
                        true,
                        SimpleType.DYN,
                        List.of(list),
                        given -> sorted(given).get(0)),
                new Overload(
                        "max",
                        true,
                        SimpleType.DYN,
                        List.of(list),
                        given -> sorted(given).get(items(given).size() - 1)),
                new Overload("sum", true, SimpleType.DYN, List.of(list), given -> sum(items(given))),
                new Overload(
                        "find",
                        true,
                        text,
                        List.of(text, text),
                        given -> matches(given, 1).stream().findFirst().orElse("")),
                new Overload("findAll", true, list, List.of(text, text), given -> matches(given, -1)),
                new Overload(
                        "findAll",
                        true,
                        list,
                        List.of(text, text, SimpleType.INT),
                        given -> matches(given, (Long) given[2])),
                new Overload(
                        "jsonpatch.escapeKey",
                        false,
                        text,
                        List.of(text),
                        given -> Pointer.of((String) given[0]).toString().substring(1)),
                new Overload("image", false, image, List.of(text), given -> ImageName.parse((String) given[0])),
                new Overload(
                        "parseImageReference",
                        false,
                        image,
                        List.of(text),
                        given -> ImageName.parse((String) given[0])),
                part("registry", image, text, name -> name.registry().isEmpty() ? "index.docker.io" : name.registry()),
                part("repository", image, text, ImageName::repository),
                part("tag", image, text, name -> name.digest().isEmpty() ? name.tag() : ""),
                part("digest", image, text, ImageName::digest),
                part("identifier", image, text, name -> name.digest().isEmpty() ? name.tag() : name.digest()),
                part(
                        "containsDigest",
                        image,
                        SimpleType.BOOL,
                        name -> !name.digest().isEmpty()));
    }

    private static Overload position(
            String name, BiFunction<List<?>, Object, Integer> inList, BiFunction<String, String, Integer> inText) {
        return new Overload(name, true, SimpleType.INT, List.of(SimpleType.DYN, SimpleType.DYN), given -> {
            if (!(given[0] instanceof String text)) {
                return (long) inList.apply(items(given), given[1]);
            }
            int index = inText.apply(text, (String) given[1]);
            return (long) (index < 0 ? index : text.codePointCount(0, index));
        });
    }

    private static Overload part(String name, CelType image, CelType result, Function<ImageName, Object> body) {
        return new Overload(name, true, result, List.of(image), given -> body.apply((ImageName) given[0]));
    }

    private static List<?> items(Object[] given) {
        return (List<?>) given[0];
    }

    private static List<?> sorted(Object[] given) {
        return items(given).stream().sorted().toList();
    }

    private static Object sum(List<?> items) {
        return Lists.any(items, Double.class::isInstance)
                ? (Object) items.stream().mapToDouble(Double.class::cast).sum()
                : (Object) items.stream().mapToLong(Long.class::cast).reduce(0, Math::addExact);
    }

    private static List<String> matches(Object[] given, long most) {
        com.google.re2j.Matcher matcher =
                com.google.re2j.Pattern.compile((String) given[1]).matcher((String) given[0]);
        List<String> found = new ArrayList<>();
        while (found.size() != most && matcher.find()) {
            found.add(matcher.group());
        }
        return found;
    }
}
