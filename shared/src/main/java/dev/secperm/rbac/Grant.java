package dev.secperm.rbac;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A binding that reaches a user through this subject. The rules are null if its role is missing or unreadable. */
public record Grant(
        Binding binding, Binding.Subject subject, @Nullable List<PolicyRule> rules) {
    public boolean allows(Permission wanted) {
        return rules != null
                && (!wanted.url() || binding.ref().namespace().isEmpty())
                && rules.stream().anyMatch(rule -> rule.allows(wanted));
    }

    public String describe() {
        return binding.role().display() + " from " + binding.ref().display();
    }
}
