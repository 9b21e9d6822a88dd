package dev.secperm.fix.cures;

import dev.secperm.evidence.Lists;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.uses.FileUse;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.workload.Pods;
import java.util.List;
import java.util.stream.Stream;

/** Sets the variables by which a program can be told to accept a directory. */
final class Waivers {
    private Waivers() {}

    static List<Edit> set(FixContext context) {
        Pods.Slot container = context.container();
        ContainerFiles files = context.files();
        String path = context.finding().place().path();
        FileUse.Check check = files == null
                ? null
                : files.uses().stream()
                        .filter(use -> use.path().equals(path))
                        .map(FileUse::check)
                        .filter(any -> any != null && !any.rule().waiver().isEmpty())
                        .findFirst()
                        .orElse(null);
        if (container == null || check == null) {
            return List.of();
        }
        Pointer env = container.path().child("env");
        List<Mapping> variables = Stream.of(check.rule().waiver().split(" ", -1))
                .map(assignment -> assignment.split("=", 2))
                .map(parts -> Nodes.mapping("name", parts[0], "value", parts[1].equals("PATH") ? path : parts[1]))
                .toList();
        return Lists.any(
                        variables,
                        variable -> context.item(env, set -> Nodes.same(set.get("name"), variable.get("name"))) != null)
                ? List.of()
                : List.of(context.edit(
                        Edit.Method.WAIVER,
                        "tell " + check.program().name() + " to accept " + path + ", with "
                                + String.join(", ", Lists.map(variables, variable -> variable.text("name", ""))),
                        FixContext.splice(context.pod(), env, Integer.MAX_VALUE, 0, variables),
                        check.program().name() + " then trusts whatever another user puts there"));
    }
}
