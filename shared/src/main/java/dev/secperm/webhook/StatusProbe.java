package dev.secperm.webhook;

import dev.secperm.admission.request.Request;
import dev.secperm.evidence.Lists;
import java.util.List;
import java.util.Set;

/**
 * The dry run by which {@code status} learns that the webhook is called. The webhook answers with a warning, which reaches
 * the client even if the pod is refused.
 */
public final class StatusProbe {
    public static final String ANNOTATION = "secperm.dev/probe";

    private static final String START = "secperm: status of ";
    private static final String SKIPPED = "secperm: skipped ";

    /** What the warnings on a probe say. The count is -1 if neither route has answered. */
    public record Answered(Set<String> routes, int policies, List<String> skipped) {}

    private StatusProbe() {}

    static boolean is(Request request) {
        return request.dryRun() && request.createsPod() && request.resource().annotation(ANNOTATION) != null;
    }

    static List<String> answer(String route, int policies, List<String> skipped) {
        return Lists.join(
                List.of(START + route + ": " + policies + " policies"),
                Lists.map(skipped, why -> Warnings.line("skipped " + why, "")));
    }

    public static Answered in(List<String> warnings) {
        List<String[]> answers = Lists.map(
                Lists.filter(warnings, line -> line.matches(START + "\\w+: [0-9]{1,9} policies")),
                line -> line.substring(START.length()).split(":? ", -1));
        return new Answered(
                Set.copyOf(Lists.map(answers, words -> words[0])),
                answers.isEmpty() ? -1 : Integer.parseInt(answers.get(0)[1]),
                warnings.stream()
                        .filter(line -> line.startsWith(SKIPPED))
                        .map(line -> line.substring(SKIPPED.length()))
                        .distinct()
                        .toList());
    }
}
