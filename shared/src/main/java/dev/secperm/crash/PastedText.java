package dev.secperm.crash;

import static java.util.Objects.requireNonNullElse;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.RefusedRequest;
import dev.secperm.rbac.User;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Pods;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The text of {@code --error}.
 *
 * @param words those that could be names of objects, containers or commands. They serve to find its workload, and are never shown
 * @param pod the one that it says it is about; its namespace is empty if it names none
 */
public record PastedText(
        Messages messages, Set<String> words, @Nullable ObjectRef pod) {
    public static final PastedText NONE = new PastedText(Messages.NONE, Set.of(), null);

    private static final String LABEL = "([a-z0-9][a-z0-9.-]{0,252}+)";
    private static final Pattern WORD =
            Pattern.compile("(?<![\\w/.-])(?:[a-z.]{2,30}+/){0,2}" + LABEL + "(?:/" + LABEL + ")?");
    private static final Pattern DESCRIBED = Pattern.compile(
            "(?m)^Name: {1,40}" + LABEL + "\\R(?:^Namespace: {1,40}" + LABEL + ")\\R(?:.*+\\R){0,4}^Node: ");
    private static final Pattern POD =
            Pattern.compile("\\bpod=\"(?:" + LABEL + "/" + LABEL + "|" + LABEL + "_" + LABEL + "\\()|\\bpod/" + LABEL);
    private static final int MOST_WORDS = 20_000;

    public static PastedText of(String text) {
        String plain = LogText.plain(text);
        return new PastedText(
                Messages.inPasted(plain, "the error"),
                WORD.matcher(plain)
                        .results()
                        .flatMap(word -> Stream.of(word.group(1), word.group(2)))
                        .filter(Objects::nonNull)
                        .distinct()
                        .limit(MOST_WORDS)
                        .collect(Collectors.toSet()),
                podIn(plain));
    }

    public PastedText plus(Messages more) {
        return new PastedText(messages.plus(more), words, pod);
    }

    public PastedText resolvedIn(Snapshot snapshot) {
        List<RefusedRequest> requests = Lists.map(messages.requests(), request -> request.resolvedIn(snapshot));
        return new PastedText(new Messages(messages.files(), requests, messages.signs()), words, pod);
    }

    /** The one user whose requests were refused; null if there are none or several. */
    public @Nullable String user() {
        List<String> users = messages.requests().stream()
                .map(RefusedRequest::user)
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
        return users.size() == 1 ? users.get(0) : null;
    }

    public @Nullable ObjectRef account() {
        String user = user();
        return user == null ? null : User.accountNamed(user);
    }

    /** Whether the text holds this name, or that of a pod made from it: {@code web-0} counts for {@code web}. */
    public boolean names(String name) {
        return words.contains(name)
                || words.stream()
                        .anyMatch(word -> word.startsWith(name + "-")
                                && word.substring(name.length()).matches("(-[a-z0-9]{6,10})?-([a-z0-9]{5}|[0-9]+)"));
    }

    /** A refusal by Pod Security tells the level of the namespace, where the input has one namespace and does not describe it. */
    public List<Resource> namespacesShown(List<Resource> input) {
        List<Sign> refusals = Lists.filter(messages.signs(), sign -> sign.type() == Sign.Type.POD_SECURITY);
        if (refusals.isEmpty()) {
            return List.of();
        }
        String[] level = refusals.get(0).detail().split(":", 2);
        List<String> homes = input.stream()
                .filter(Pods::areRunBy)
                .map(object -> object.ref().namespace())
                .distinct()
                .toList();
        return homes.size() != 1
                        || Lists.any(
                                input,
                                object -> object.kind() == Kind.NAMESPACE
                                        && object.ref().name().equals(homes.get(0)))
                ? List.of()
                : List.of(Resource.of(
                        Kind.NAMESPACE,
                        "",
                        homes.get(0),
                        Nodes.mapping(
                                "metadata",
                                Nodes.mapping(
                                        "labels",
                                        Nodes.mapping(
                                                "pod-security.kubernetes.io/enforce",
                                                level[0],
                                                "pod-security.kubernetes.io/enforce-version",
                                                level[1])))));
    }

    @Override
    public String toString() {
        return "PastedText";
    }

    private static @Nullable ObjectRef podIn(String plain) {
        Matcher described = DESCRIBED.matcher(plain);
        Matcher named = POD.matcher(plain);
        if (described.find()) {
            return new ObjectRef(Kind.POD.title(), described.group(2), described.group(1));
        } else if (!named.find()) {
            return null;
        }
        return named.group(1) != null
                ? new ObjectRef(Kind.POD.title(), named.group(1), named.group(2))
                : new ObjectRef(
                        Kind.POD.title(),
                        Objects.toString(named.group(4), ""),
                        requireNonNullElse(named.group(3), named.group(5)));
    }
}
