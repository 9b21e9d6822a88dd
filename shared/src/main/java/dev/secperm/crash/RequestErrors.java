package dev.secperm.crash;

import dev.secperm.rbac.Permission;
import dev.secperm.rbac.RefusedRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Recognises an API server's and a kubelet's refusals of a request. Only well-formed names are taken from the text. */
final class RequestErrors {
    private static final String NAME = "[\\w.:@/-]{1,253}";
    private static final String QUOTED = "[\"']{1,2}(%s)[\"']{1,2}";
    private static final Pattern FORBIDDEN = Pattern.compile("(?:" + QUOTED.formatted("[\\w.:@-]{1,253}")
            + " is forbidden: )?User " + QUOTED.formatted(NAME) + " cannot ([a-z]{1,30}) (?:"
            + "path " + QUOTED.formatted("/[\\w./-]{0,253}")
            + "|(?:resource " + QUOTED.formatted("[a-z0-9./-]{1,253}")
            + " in API group [\"']{1,2}?([a-z0-9.-]{0,253})[\"']{1,3}|([a-z0-9./-]{1,253}))"
            + " (?:at the cluster scope|in (?:the namespace|project) " + QUOTED.formatted("[a-z0-9-]{1,63}") + "))");
    private static final Pattern BY_KUBELET = Pattern.compile(
            "Forbidden \\(user=(" + NAME
                    + "), verb=([a-z]{1,30}), resource=nodes, subresource(?:\\(s\\))?=\\[?(stats|metrics|log|proxy|spec|pods|healthz|configz|checkpoint)");
    private static final Pattern OWNER = Pattern.compile(
            "(?<![a-z0-9.-])([a-z0-9.-]{1,253}) (?:\"[\\w.:-]{0,253}\" )?is forbidden: cannot set blockOwnerDeletion if an ownerReference refers to a resource you can'{1,2}t set finalizers on");
    private static final Pattern ESCALATION =
            Pattern.compile("(?:(cluster)?role\\w{1,9}\\.rbac\\.authorization\\.k8s\\.io \"" + NAME
                    + "\" is forbidden: )?(?:user \"(" + NAME + ")\" \\(groups=[^)]{0,2000}\\) )?"
                    + "is attempting to grant RBAC permissions not currently held:");
    private static final Pattern RULE = Pattern.compile(
            " ?\\{APIGroups:\\[\"([a-z0-9.*-]{0,253})\"], Resources:\\[\"([a-z0-9./*-]{1,253})\"], (?:ResourceNames:\\[\"("
                    + NAME + ")\"], )?Verbs:\\[([a-z\"* ]{1,300})]}");

    private static final Pattern VERB = Pattern.compile("\"([a-z*]+)\"");

    private RequestErrors() {}

    /** The text is on one line. */
    static Stream<RefusedRequest> in(String text, String where) {
        return Stream.of(
                        matches(FORBIDDEN, text, " cannot ").map(found -> forbidden(found, where)),
                        matches(BY_KUBELET, text, "Forbidden (")
                                .map(found -> new RefusedRequest(
                                        found.group(1),
                                        new Permission(found.group(2), "", "nodes/" + found.group(3), ""),
                                        "",
                                        RefusedRequest.Type.PLAIN,
                                        where)),
                        matches(OWNER, text, "blockOwnerDeletion")
                                .map(found -> new RefusedRequest(
                                        "",
                                        qualified("create", found.group(1), ""),
                                        null,
                                        RefusedRequest.Type.OWNER,
                                        where)),
                        matches(ESCALATION, text, "not currently held").flatMap(found -> notHeld(text, found, where)))
                .flatMap(requests -> requests);
    }

    private static Stream<MatchResult> matches(Pattern pattern, String text, String mark) {
        return text.contains(mark) ? pattern.matcher(text).results() : Stream.of();
    }

    private static RefusedRequest forbidden(MatchResult found, String where) {
        String verb = found.group(3);
        String name = Objects.toString(found.group(1), "");
        Permission permission = found.group(4) != null
                ? new Permission(verb, "", found.group(4), "")
                : found.group(5) != null
                        ? new Permission(verb, found.group(6), found.group(5), name)
                        : qualified(verb, found.group(7), name);
        return new RefusedRequest(
                found.group(2), permission, Objects.toString(found.group(8), ""), RefusedRequest.Type.PLAIN, where);
    }

    /** From {@code RESOURCE[.GROUP][/SUBRESOURCE]}. */
    private static Permission qualified(String verb, String resource, String name) {
        String[] parts = resource.replaceFirst("/.*", "").split("\\.", 2);
        return new Permission(
                verb, parts.length == 2 ? parts[1] : "", parts[0] + resource.replaceFirst("^[^/]*", ""), name);
    }

    private static Stream<RefusedRequest> notHeld(String text, MatchResult head, String where) {
        List<MatchResult> rules = new ArrayList<>();
        Matcher next = RULE.matcher(text);
        for (int at = head.end(); next.region(at, text.length()).lookingAt(); at = next.end()) {
            rules.add(next.toMatchResult());
        }
        return rules.stream()
                .flatMap(rule -> VERB.matcher(rule.group(4))
                        .results()
                        .map(verb -> verb.group(1))
                        .map(verb -> new RefusedRequest(
                                Objects.toString(head.group(2), ""),
                                new Permission(verb, rule.group(1), rule.group(2), Objects.toString(rule.group(3), "")),
                                head.group(1) == null ? null : "",
                                RefusedRequest.Type.ESCALATION,
                                where)));
    }
}
