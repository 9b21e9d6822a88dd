package dev.secperm.rbac;

import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Takes rules apart into single permissions, and puts those together again. */
public final class RuleSets {
    private static final long MOST_PERMISSIONS = 100_000;

    private RuleSets() {}

    public static List<Permission> atoms(List<PolicyRule> rules) {
        Set<Permission> atoms = new LinkedHashSet<>();
        for (PolicyRule rule : rules) {
            if (atoms.size()
                            + (double) rule.verbs().size()
                                    * rule.groups().size()
                                    * rule.resources().size()
                                    * Math.max(1, rule.names().size())
                    > MOST_PERMISSIONS) {
                throw new BadInputException(
                        rule.node().at(), "this role holds more than " + MOST_PERMISSIONS + " permissions");
            }
            for (String verb : rule.verbs()) {
                rule.urls()
                        .forEach(url ->
                                atoms.add(new Permission(verb, "", url.equals("*") ? Permission.ANY_URL : url, "")));
                rule.groups()
                        .forEach(group -> rule.resources()
                                .forEach(resource -> (rule.names().isEmpty() ? List.of("") : rule.names())
                                        .forEach(name -> atoms.add(new Permission(verb, group, resource, name)))));
            }
        }
        return List.copyOf(atoms);
    }

    /** One rule for each resource and name, with its verbs together. */
    public static List<Mapping> compact(Collection<Permission> permissions) {
        return permissions.stream()
                .collect(Collectors.groupingBy(
                        atom -> new Permission("", atom.group(), atom.resource(), atom.name()),
                        LinkedHashMap::new,
                        Collectors.mapping(Permission::verb, Collectors.toCollection(LinkedHashSet::new))))
                .entrySet()
                .stream()
                .map(entry -> {
                    Permission on = entry.getKey();
                    return on.url()
                            ? Nodes.mapping(
                                    "nonResourceURLs",
                                    List.of(on.resource().equals(Permission.ANY_URL) ? "*" : on.resource()),
                                    "verbs",
                                    entry.getValue())
                            : Nodes.mapping(
                                    "apiGroups",
                                    List.of(on.group()),
                                    "resources",
                                    List.of(on.resource()),
                                    "resourceNames",
                                    on.name().isEmpty() ? null : List.of(on.name()),
                                    "verbs",
                                    entry.getValue());
                })
                .toList();
    }
}
