package dev.secperm.crash;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.rbac.RefusedRequest;
import java.util.Comparator;
import java.util.List;

/** What is recognised in a log, or in a text that somebody pasted. None of its lines is kept. */
public record Messages(List<FileError> files, List<RefusedRequest> requests, List<Sign> signs) {
    public static final Messages NONE = new Messages(List.of(), List.of(), List.of());

    private static final int MOST_REQUESTS = 100;
    private static final int MOST_SIGNS = 10;

    /** A log's lines are as the program wrote them. */
    public static Messages inLog(String text, String where) {
        String plain = LogText.plain(text);
        return of(FileErrors.in(plain.lines().toList(), where), List.of(plain.replace('\n', ' ')), where);
    }

    /** Its lines may have been wrapped. */
    static Messages inPasted(String plain, String where) {
        return of(FileErrors.inWrapped(plain.lines().toList(), where), LogText.unwrapped(plain), where);
    }

    private static Messages of(List<FileError> files, List<String> readings, String where) {
        // Of the ways to unwrap the text, the one that yields most is right: a wrong one loses requests, users or
        // names.
        return new Messages(
                files,
                readings.stream()
                        .map(text -> RequestErrors.in(text, where)
                                .distinct()
                                .limit(MOST_REQUESTS)
                                .toList())
                        .max(Comparator.comparingInt(found -> found.stream()
                                .mapToInt(request -> 1
                                        + request.user().length()
                                        + request.permission().toString().length())
                                .sum()))
                        .orElseThrow(),
                readings.stream()
                        .flatMap(text -> Sign.in(text, where))
                        .distinct()
                        .limit(MOST_SIGNS)
                        .toList());
    }

    Messages withFiles(List<FileError> others) {
        return new Messages(others, requests, signs);
    }

    /**
     * Keeps the messages of a pod's log that are about the pod itself. Refused requests count only for its own account,
     * since an operator also logs those of other pods. File errors count only if the pod is failing.
     */
    public Messages ofOwnPod(ObjectRef account, boolean failing) {
        return new Messages(
                failing ? files : List.of(),
                Lists.filter(requests, request -> request.mayBeBy(account)),
                Lists.filter(signs, sign -> failing && sign.type() == Sign.Type.UNLISTED_USER));
    }

    public boolean isEmpty() {
        return files.isEmpty() && requests.isEmpty() && signs.isEmpty();
    }

    public Messages plus(Messages other) {
        return new Messages(
                FileErrors.distinct(Lists.join(files, other.files).stream()),
                Lists.join(requests, other.requests).stream().distinct().toList(),
                Lists.join(signs, other.signs).stream().distinct().toList());
    }

    public static Messages ofFiles(List<FileError> files) {
        return new Messages(files, List.of(), List.of());
    }

    public static Messages ofRequests(List<RefusedRequest> requests) {
        return new Messages(List.of(), requests, List.of());
    }

    public static Messages ofSigns(List<Sign> signs) {
        return new Messages(List.of(), List.of(), signs);
    }
}
