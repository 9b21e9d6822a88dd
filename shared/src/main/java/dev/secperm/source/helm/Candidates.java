package dev.secperm.source.helm;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Chooses the keys to mark, by their values and by how the templates use them. A key's own name says nothing. */
final class Candidates {
    /** The fields of a pod that cures write as single values. */
    private static final String WRITTEN =
            "fsGroup|fsGroupChangePolicy|runAsUser|runAsGroup|runAsNonRoot|defaultMode|mode|readOnly|subPath"
                    + "|readOnlyRootFilesystem|allowPrivilegeEscalation|privileged";

    private static final Set<String> PARTS =
            Set.of("securityContext", "volumes", "volumeMounts", "volumeClaimTemplates", "env", "rules", "subjects");
    private static final Set<String> NAMES = Set.of(
            "mountPath",
            "subPath",
            "secretName",
            "claimName",
            "fsGroupChangePolicy",
            "storageClassName",
            "serviceAccountName");
    private static final Pattern REFERENCE = Pattern.compile("\\.Values((?:\\.\\w+)++)");
    private static final Pattern PRINTED = Pattern.compile("\\b(?:" + WRITTEN + "): *\"?\\{\\{([^}]{1,200})}}");
    private static final Pattern VARIABLE = Pattern.compile("(\\.Values)?((?:\\.\\w+)++)");
    private static final int NEAR = 160;

    private final Mapping values;
    private final List<Chart.Template> templates;
    private final Map<String, List<Node>> rendered = new HashMap<>();
    private final Set<String> scalars = new HashSet<>();
    private final Set<Pointer> printedKeys = new LinkedHashSet<>();
    private final Set<String> printedNames = new LinkedHashSet<>();

    Candidates(Mapping values, List<Chart.Template> templates, List<Resource> objects) {
        this.values = values;
        this.templates = templates;
        objects.forEach(object -> Nodes.walk(object.body(), Pointer.ROOT, this::note));
        templates.forEach(template -> PRINTED.matcher(template.text())
                .results()
                .flatMap(printed -> VARIABLE.matcher(printed.group(1)).results())
                .forEach(variable -> {
                    Pointer key = key(template, variable.group(2));
                    if (variable.group(1) != null) {
                        printedKeys.add(key);
                    } else {
                        printedNames.add(key.last());
                    }
                }));
    }

    /** The marks that most charts can take together, in one rendering. */
    List<Mark> usual() {
        List<Mark> marks = new ArrayList<>();
        Nodes.walk(values, Pointer.ROOT, (key, value) -> {
            if (value instanceof Mapping mapping
                    && !key.steps().isEmpty()
                    && (mapping.fields().keySet().stream().noneMatch(mapping::has) || fits(mapping))) {
                marks.add(new Mark(key, Mark.Shape.MAPPING));
            } else if (value instanceof Node.Sequence list
                    && list.items().stream().allMatch(item -> item instanceof Mapping mapping && fits(mapping))) {
                marks.add(new Mark(key, Mark.Shape.LIST));
            } else if (isShown(value)
                    || (value instanceof Node.Bool flag && flag.value() && printedKeys.contains(key))) {
                marks.add(new Mark(key, Mark.Shape.SCALAR));
            }
        });
        return marks;
    }

    /** Guesses that may contradict each other, so each list needs a rendering of its own. */
    List<List<Mark>> further(List<Landing> known) {
        Set<Pointer> landed = Set.copyOf(Lists.map(known, Landing::key));
        List<Pointer> unset = unsetBlocks();
        List<Mark> mappings = new ArrayList<>(Lists.map(unset, key -> new Mark(key, Mark.Shape.MAPPING)));
        List<Mark> gated = new ArrayList<>();
        Nodes.walk(values, Pointer.ROOT, (key, value) -> {
            if (value instanceof Mapping mapping && !key.steps().isEmpty() && !landed.contains(key)) {
                List<Pointer> gates = gates(key, mapping);
                if (!gates.isEmpty()
                        && Lists.any(List.copyOf(mapping.fields().keySet()), name -> name.matches(WRITTEN))) {
                    gated.add(new Mark(key, Mark.Shape.MAPPING, gates));
                } else if (mapping.fields().values().stream()
                        .allMatch(part -> part instanceof Node.Null || Nodes.same(part, Nodes.of(true)))) {
                    mappings.add(new Mark(key, Mark.Shape.MAPPING));
                }
            }
        });
        return Lists.filter(
                List.of(
                        unsetScalars(known, landed),
                        mappings,
                        Lists.map(unset, key -> new Mark(key, Mark.Shape.LIST)),
                        gated),
                marks -> !marks.isEmpty());
    }

    /** Unset keys that a template prints. A bare {@code .perm}, as in a loop, is tried beside every key that is known to land. */
    private List<Mark> unsetScalars(List<Landing> known, Set<Pointer> landed) {
        Set<Pointer> whole = Set.copyOf(
                Lists.map(Lists.filter(known, landing -> landing.form() == Landing.Form.FIELDS), Landing::key));
        Stream<Pointer> beside = known.stream()
                .filter(landing -> landing.form() == Landing.Form.SCALAR)
                .map(landing -> landing.key().parent())
                .filter(parent -> parent.in(values) instanceof Mapping && !whole.contains(parent))
                .flatMap(parent -> printedNames.stream().map(parent::child));
        return Stream.concat(printedKeys.stream(), beside)
                .distinct()
                .filter(key ->
                        !landed.contains(key) && canHold(key) && (isUnset(key) || key.in(values) instanceof Node.Bool))
                .map(key -> new Mark(key, Mark.Shape.SCALAR))
                .toList();
    }

    /** The keys that have no value, and that a template indents into its text. */
    private List<Pointer> unsetBlocks() {
        List<Pointer> keys = templates.stream()
                .flatMap(template -> REFERENCE
                        .matcher(template.text())
                        .results()
                        .filter(reference -> template.text()
                                .substring(
                                        reference.end(),
                                        Math.min(template.text().length(), reference.end() + NEAR))
                                .matches("(?s)(?:(?!\\.Values\\.).)*indent .*"))
                        .map(reference -> key(template, reference.group(1))))
                .distinct()
                .filter(key -> isUnset(key) && canHold(key))
                .toList();
        return Lists.filter(keys, key -> !Lists.any(keys, other -> !other.equals(key) && other.startsWith(key)));
    }

    private static List<Pointer> gates(Pointer key, Mapping mapping) {
        return mapping.fields().keySet().stream()
                .filter(name -> Nodes.same(mapping.get(name), Nodes.of(false)) && !name.matches(WRITTEN))
                .map(key::child)
                .toList();
    }

    private boolean isUnset(Pointer key) {
        return key.in(values) == null || Nodes.same(key.in(values), Nodes.of(""));
    }

    private boolean canHold(Pointer key) {
        Node parent = key.parent().in(values);
        return parent == null ? canHold(key.parent()) : parent instanceof Mapping;
    }

    private boolean isShown(Node value) {
        return (value instanceof Node.Int || value instanceof Node.Text) && scalars.contains(Nodes.display(value));
    }

    private boolean fits(Mapping mapping) {
        return mapping.fields().entrySet().stream()
                .anyMatch(field -> Lists.any(
                        rendered.getOrDefault(field.getKey(), List.of()),
                        value -> Nodes.same(value, field.getValue())));
    }

    private void note(Pointer path, Node value) {
        String field = path.steps().isEmpty() ? "" : path.last();
        boolean relevant = Lists.any(path.steps(), PARTS::contains);
        if (relevant || field.equals("image")) {
            rendered.computeIfAbsent(field, name -> new ArrayList<>()).add(value);
        }
        if (relevant && value instanceof Mapping entry && entry.get("value") instanceof Node.Text text) {
            rendered.computeIfAbsent(Difference.name(entry), name -> new ArrayList<>())
                    .add(text);
        }
        if (relevant && value instanceof Node.Int number) {
            scalars.addAll(List.of(number.spelling(), Nodes.display(number)));
        } else if (value instanceof Node.Text text
                && !text.value().isEmpty()
                && (NAMES.contains(field)
                        || (relevant
                                && (text.value().startsWith("/") || path.steps().contains("configMap"))))) {
            scalars.add(text.value());
        }
    }

    private static Pointer key(Chart.Template template, String dotted) {
        return template.values().resolve(Pointer.of(dotted.substring(1).split("\\.", -1)));
    }
}
