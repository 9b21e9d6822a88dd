package dev.secperm.admission.scc;

import dev.secperm.admission.request.IdRule;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.Pods;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The ids and the SELinux level that OpenShift sets aside for a namespace. */
public record NamespaceRanges(IdRule.Range users, List<IdRule.Range> groups, String level) {
    /** Each namespace gets 10,000 ids from 1000000000 up; which block it is changes no verdict. */
    static final NamespaceRanges TYPICAL = new NamespaceRanges(
            new IdRule.Range(1_000_620_000, 1_000_629_999),
            List.of(new IdRule.Range(1_000_620_000, 1_000_629_999)),
            "s0:c25,c10");

    private static final String PREFIX = "openshift.io/sa.scc.";
    private static final Pattern BLOCK = Pattern.compile("([0-9]{1,10})([/-])([0-9]{1,10})");

    public static boolean annotated(@Nullable Resource namespace) {
        return namespace != null
                && Pods.annotations(namespace.body()).fields().keySet().stream()
                        .anyMatch(name -> name.startsWith(PREFIX));
    }

    /** Null if the namespace has no uid range. */
    static @Nullable NamespaceRanges of(@Nullable Resource namespace) {
        Mapping annotations = namespace == null ? Mapping.EMPTY : Pods.annotations(namespace.body());
        Field<String> users = annotations.textField(PREFIX + "uid-range");
        if (users == null) {
            return null;
        }
        Field<String> groups = Objects.requireNonNullElse(annotations.textField(PREFIX + "supplemental-groups"), users);
        return new NamespaceRanges(
                block(users.value(), users),
                Arrays.stream(groups.value().split(",", -1))
                        .map(block -> block(block, groups))
                        .toList(),
                annotations.text(PREFIX + "mcs", TYPICAL.level));
    }

    private static IdRule.Range block(String text, Field<String> field) {
        Matcher block = BLOCK.matcher(text.strip());
        if (block.matches()) {
            long start = Long.parseLong(block.group(1));
            long end = Long.parseLong(block.group(3)) + (block.group(2).equals("/") ? start - 1 : 0);
            if (start <= end) {
                return new IdRule.Range(start, end);
            }
        }
        throw new BadInputException(field.at(), field.name() + " must be START/SIZE or START-END");
    }
}
