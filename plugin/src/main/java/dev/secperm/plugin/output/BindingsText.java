package dev.secperm.plugin.output;

import dev.secperm.evidence.Lists;
import dev.secperm.rbac.Can;
import dev.secperm.rbac.EffectiveRights;
import dev.secperm.rbac.Grant;
import dev.secperm.rbac.PolicyRule;
import dev.secperm.report.Report;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** What accounts are bound to, and the answers to {@code --can}. */
record BindingsText(Page page, boolean wide) {
    /** Offline, an account that the input binds to nothing is not worth a line. */
    void print(Report report) {
        boolean live = report.outlines().stream()
                .anyMatch(workload -> workload.subject().stored());
        report.bindings().accounts().stream()
                .filter(account -> live
                        || wide
                        || report.workloadCount() == 0
                        || !account.withheld().isEmpty()
                        || !account.elsewhere().isEmpty()
                        || !account.grants().stream().allMatch(EffectiveRights::universal))
                .filter(account -> report.bindings().answers().isEmpty())
                .forEach(this::account);
        report.bindings().answers().forEach(this::answer);
    }

    private void account(EffectiveRights account) {
        page.gap().text(Page.Ink.STRONG, account.who().display()).end();
        Lists.join(account.grants(), account.elsewhere()).stream()
                .filter(grant -> wide || !EffectiveRights.universal(grant))
                .forEach(this::grant);
        if (!account.withheld().isEmpty()) {
            line(
                    Page.Ink.NOTE,
                    "unknown: you may not read "
                            + account.withheld().stream()
                                    .map(query -> query.kind().plural())
                                    .distinct()
                                    .collect(Collectors.joining(" or ")));
        } else if (!wide) {
            List<Grant> universal =
                    account.grants().stream().filter(EffectiveRights::universal).toList();
            line(
                    Page.Ink.FAINT,
                    TextReport.counted(universal.size(), "grant") + " that every account has"
                            + uses(universal.stream()
                                    .flatMap(grant -> EffectiveRights.policies(grant).stream())
                                    .toList()));
        }
    }

    private void grant(Grant grant) {
        List<PolicyRule> rules = grant.rules();
        line(
                Page.Ink.PLAIN,
                grant.describe()
                        + (grant.subject().group()
                                ? ", through group " + grant.subject().principal()
                                : "")
                        + (rules == null
                                ? "; that role is missing or unreadable"
                                : uses(EffectiveRights.policies(grant))));
        if (wide && rules != null) {
            rules.forEach(rule ->
                    page.padTo(6).flow(Page.Ink.FAINT, rule.describe(), 8).end());
        }
    }

    private void answer(Can can) {
        Boolean allowed = can.allowed();
        page.gap()
                .text(
                        allowed == null ? Page.Ink.NOTE : allowed ? Page.Ink.GOOD : Page.Ink.ERROR,
                        allowed == null ? "unknown" : allowed ? "yes" : "no")
                .flow(
                        Page.Ink.STRONG,
                        ": " + can.rights().who().display()
                                + (allowed == null ? " may or may not " : allowed ? " can " : " cannot ") + can.wanted()
                                + (can.rights().namespace().isEmpty()
                                                && !can.wanted().url()
                                        ? " at cluster scope"
                                        : can.scope().isEmpty() ? "" : " in " + can.scope()),
                        2)
                .end();
        can.paths().forEach(this::grant);
        Optional.ofNullable(can.caveat()).ifPresent(caveat -> line(Page.Ink.NOTE, "but " + caveat));
        can.misses().forEach(miss -> line(Page.Ink.PLAIN, "nearest: " + miss));
        Boolean server = can.server();
        if (server != null) {
            line(
                    Page.Ink.FAINT,
                    server == can.byRbac()
                            ? "an access review agrees"
                            : can.rights().withheld().isEmpty()
                                    ? "RBAC says otherwise, so another authorizer decides this"
                                    : "an access review says so");
        }
    }

    private static String uses(List<String> policies) {
        return policies.isEmpty() ? "" : "; may use " + String.join(", ", policies);
    }

    private void line(Page.Ink ink, String text) {
        page.padTo(2).flow(ink, text, 4).end();
    }
}
