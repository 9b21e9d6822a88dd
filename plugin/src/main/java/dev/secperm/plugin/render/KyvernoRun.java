package dev.secperm.plugin.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.secperm.admission.kyverno.KyvernoCommand;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Documents;
import dev.secperm.manifest.JsonReader;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.source.RenderException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One {@code kyverno apply} for several questions. Each object's uid is its index, by which the output is told apart. */
record KyvernoRun(List<KyvernoCommand.Question> questions) {
    private static final Pointer UID = Pointer.of("metadata", "uid");
    private static final String MUTATED = "Mutation:\nMutation has been applied successfully.";
    private static final Pattern SKIPPED = Pattern.compile("(?m)^[0-9]+\\. (\\S+)$");

    static String namespace(KyvernoCommand.Question question) {
        return question.object().mapping("metadata").text("namespace", "");
    }

    List<KyvernoCommand.Answer> on(Program program, Scratch scratch) {
        try {
            Map<String, byte[]> files = files();
            Path folder = scratch.folder(files);
            List<String> arguments = new ArrayList<>(List.of(
                    "apply",
                    folder.resolve("policies.yaml").toString(),
                    "--stdin",
                    "--policy-report",
                    "--output-format=json",
                    "--continue-on-fail",
                    "--remove-color"));
            Stream.of("resource", "values-file", "userinfo", "exception")
                    .filter(flag -> files.containsKey(flag + ".yaml"))
                    .forEach(flag -> arguments.add("--" + flag + "=" + folder.resolve(flag + ".yaml")));
            // It exits with 1 if a rule fails, and its errors may quote an object.
            return answers(new String(program.run(arguments, said -> "", Set.of(0, 1)), UTF_8).replace("\r\n", "\n"));
        } catch (RenderException e) {
            return Collections.nCopies(questions.size(), KyvernoCommand.Answer.none(e.reason()));
        } catch (BadInputException e) {
            return Collections.nCopies(
                    questions.size(),
                    KyvernoCommand.Answer.none(
                            "the kyverno command gave no report; it needs version 1.15 or later, and valid policies"));
        }
    }

    private Map<String, byte[]> files() {
        KyvernoCommand.Question first = questions.get(0);
        Map<String, KyvernoCommand.Question> byNamespace = new TreeMap<>();
        questions.forEach(question -> byNamespace.put(namespace(question), question));
        Map<String, byte[]> files = new HashMap<>();
        files.put(
                "policies.yaml",
                stream(byNamespace.values().stream().flatMap(question -> question.policies().stream())));
        files.put(
                "resource.yaml",
                stream(IntStream.range(0, questions.size())
                        .mapToObj(i -> UID.set(questions.get(i).object(), Nodes.of("u" + i)))));
        files.put(
                "values-file.yaml",
                stream(Stream.of(settings(
                        "Values",
                        Nodes.mapping(
                                "globalValues", Nodes.mapping("request.operation", first.operation()),
                                "namespaceSelector",
                                        byNamespace.entrySet().stream()
                                                .map(entry -> Nodes.mapping(
                                                        "name",
                                                        entry.getKey(),
                                                        "labels",
                                                        entry.getValue().namespaceLabels()))
                                                .toList())))));
        if (!first.user().fields().isEmpty()) {
            files.put("userinfo.yaml", stream(Stream.of(settings("UserInfo", first.user()))));
        }
        if (Lists.any(questions, question -> !question.exceptions().isEmpty())) {
            files.put(
                    "exception.yaml",
                    stream(byNamespace.values().stream().flatMap(question -> question.exceptions().stream())));
        }
        return files;
    }

    private static Mapping settings(String kind, Mapping fields) {
        return fields.with("apiVersion", Nodes.of("cli.kyverno.io/v1alpha1"))
                .with("kind", Nodes.of(kind))
                .with("metadata", Nodes.mapping("name", "secperm"));
    }

    private static byte[] stream(Stream<Mapping> objects) {
        return objects.map(JsonWriter::text)
                .distinct()
                .collect(Collectors.joining("\n---\n"))
                .getBytes(UTF_8);
    }

    /** It prints each object after each mutating policy, then the policies that it skipped, and last the report on one line. */
    private List<KyvernoCommand.Answer> answers(String output) {
        int lastLine = output.stripTrailing().lastIndexOf('\n') + 1;
        int start = output.indexOf('{', lastLine);
        String[] printed =
                output.substring(0, start < 0 ? output.length() : start).split(Pattern.quote(MUTATED), -1);
        List<String> skipped = SKIPPED.matcher(printed[printed.length - 1])
                .results()
                .map(name -> name.group(1))
                .toList();
        Mapping report = start < 0 && !skipped.isEmpty()
                ? Mapping.EMPTY
                : JsonReader.object(output.substring(Math.max(0, start)).getBytes(UTF_8));
        Map<String, List<KyvernoCommand.Result>> results = new HashMap<>();
        for (Mapping result : report.mappings("results")) {
            result.mappings("resources")
                    .forEach(object -> results.computeIfAbsent(object.text("uid", ""), uid -> new ArrayList<>())
                            .add(new KyvernoCommand.Result(
                                    result.text("policy", ""),
                                    result.text("rule", ""),
                                    result.text("result", ""),
                                    result.text("message", ""))));
        }
        Map<String, List<Mapping>> versions = Stream.of(printed)
                .limit(printed.length - 1)
                .flatMap(text -> Documents.read("kyverno", text.getBytes(UTF_8)).nodes().stream())
                .filter(Mapping.class::isInstance)
                .map(node -> (Mapping) Nodes.stamp(null, node, null))
                .collect(Collectors.groupingBy(UID::textIn));
        return IntStream.range(0, questions.size())
                .mapToObj(i -> new KyvernoCommand.Answer(
                        results.getOrDefault("u" + i, List.of()),
                        changes(questions.get(i).object(), versions.getOrDefault("u" + i, List.of())),
                        skipped,
                        ""))
                .toList();
    }

    private static List<Mapping> changes(Mapping sent, List<Mapping> printed) {
        List<Mapping> changes = new ArrayList<>();
        for (Mapping version : printed) {
            Mapping own = UID.set(version, UID.in(sent));
            if (!Nodes.same(own, changes.isEmpty() ? sent : changes.get(changes.size() - 1))) {
                changes.add(own);
            }
        }
        return changes;
    }
}
