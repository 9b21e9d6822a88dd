package dev.secperm.finding.admission;

import dev.secperm.admission.plugin.Webhook;
import dev.secperm.admission.policy.Mutation;
import dev.secperm.admission.policy.OwnPlugin;
import dev.secperm.admission.request.Match;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.ShellWords;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Severity;
import dev.secperm.manifest.Kind;
import java.util.ArrayList;
import java.util.List;

/** A policy names a kind or an operation that the installed webhook is never sent. */
public final class UnreachedPolicy {
    public static final FindingType TYPE = FindingType.of(
            "policy-unreached", Severity.WARNING, "a policy matches a kind that the webhook never receives");

    private UnreachedPolicy() {}

    public static List<Finding> of(Mutation rule, List<Webhook> webhooks) {
        List<Webhook> installed = webhooks.stream().filter(OwnPlugin::owns).toList();
        List<Finding> findings = new ArrayList<>();
        for (Match.Kinds entry :
                installed.isEmpty() ? List.<Match.Kinds>of() : rule.match().kinds()) {
            for (String kind :
                    entry.kinds().stream().filter(name -> !name.equals("*")).toList()) {
                Kind known = Kind.named(kind);
                String group = entry.groups().stream()
                        .filter(name -> !name.equals("*"))
                        .findFirst()
                        .orElse(known == null ? "" : known.group());
                rule.operations().stream()
                        .filter(operation -> installed.stream()
                                .noneMatch(webhook -> webhook.scope().takesKind(group, kind, operation)))
                        .findFirst()
                        .ifPresent(operation -> findings.add(Finding.of(
                                        TYPE, "the webhook never receives " + operation + " of " + kind)
                                .keyedBy(kind)
                                .at(rule.resource().spec().at())
                                .because(Cause.written(
                                        rule.ref().display() + " matches it",
                                        rule.resource().spec().mapping("match").at()))
                                .because(Cause.of(
                                                "no rule of "
                                                        + installed
                                                                .get(0)
                                                                .configuration()
                                                                .display() + " does",
                                                Evidence.OBSERVED)
                                        .in(installed.get(0).configuration()))
                                .cure("install again with --resource "
                                        + ShellWords.quote(Kind.pluralOf(kind) + (group.isEmpty() ? "" : "." + group))
                                        + ".")));
            }
        }
        return findings;
    }
}
