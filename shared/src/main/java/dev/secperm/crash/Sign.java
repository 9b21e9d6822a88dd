package dev.secperm.crash;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A message that names no file and no request, but tells of one kind of trouble.
 *
 * @param detail the name, level or number that the message gives; else empty
 */
public record Sign(Type type, String detail, String where) {
    public enum Type {
        POD_SECURITY(
                "violates PodSecurity \"((?:baseline|restricted):(?:latest|v1\\.[0-9]{1,3}))\"",
                "a refusal by Pod Security %s"),
        SCC("unable to validate against any security context constraint()", "that no SCC admits the pod"),
        PSP(
                "(?:PodSecurityPolicy: unable to admit pod|unable to validate against any pod security policy)()",
                "that no PodSecurityPolicy admits the pod"),
        WEBHOOK("admission webhook \"([a-z0-9.-]{1,253})\" denied the request", "a refusal by the webhook %s"),
        POLICY("ValidatingAdmissionPolicy '([a-z0-9.-]{1,253})' with binding", "a refusal by the policy %s"),
        MODE(
                "Invalid value: ([0-9]{1,10}): must be a number between 0 and 0777",
                "that the server was sent the mode %s, in decimal"),
        ROOT(
                "(?:has runAsNonRoot and image (?:will run as root|has non-numeric user)|runAsUser breaks non-root policy)()",
                "that the kubelet's check of runAsNonRoot fails"),
        UNLISTED_USER(
                "(?:No user exists for uid|could not look up effective user ID|uid not found:|cannot find name for user ID) ([0-9]{1,10})",
                "that uid %s is not in /etc/passwd"),
        ID_MAPPING(
                "(?:support idmap mounts|failed to set MOUNT_ATTR_IDMAP)()",
                "that a volume's file system has no idmapped mounts"),
        ROLE_REF("cannot change roleRef()", "that a roleRef cannot change"),
        ROLE_NOT_FOUND(
                "roles\\.rbac\\.authorization\\.k8s\\.io \"([\\w.:-]{1,253})\" not found",
                "that the role %s was not found");

        private final String pattern;
        private final String words;

        Type(String pattern, String words) {
            this.pattern = pattern;
            this.words = words;
        }
    }

    /** The text is on one line. */
    static Stream<Sign> in(String text, String where) {
        return Stream.of(Type.values())
                .flatMap(type -> Pattern.compile(type.pattern)
                        .matcher(text)
                        .results()
                        .limit(1)
                        .map(found -> new Sign(type, found.group(1), where)));
    }

    public Cause cause() {
        return Cause.of(where + " shows " + type.words.replace("%s", detail), Evidence.OBSERVED);
    }
}
