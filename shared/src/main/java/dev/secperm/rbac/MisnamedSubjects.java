package dev.secperm.rbac;

import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds a service account, or a namespace's accounts, written as a user or group that nobody is. */
final class MisnamedSubjects {
    private static final Pattern ACCOUNT_LIKE = Pattern.compile("system:serviceaccounts?:([^:]+)(?::([^:]+))?");

    private MisnamedSubjects() {}

    static @Nullable Flaw of(Binding binding, int index, Snapshot snapshot) {
        Binding.Subject subject = binding.subjects().get(index);
        String name = subject.ref().name();
        if (!subject.ref().namespace().isEmpty() || subject.ref().kind().equals(Kind.SERVICE_ACCOUNT.title())) {
            return null;
        }
        Matcher parts = ACCOUNT_LIKE.matcher(name);
        if (!parts.matches()) {
            Query namesake = Query.one(Kind.SERVICE_ACCOUNT, binding.ref().namespace(), name);
            boolean meant = !subject.group()
                    && !name.isEmpty()
                    && !namesake.namespace().isEmpty()
                    && snapshot.find(namesake) instanceof Lookup.Found
                    && binding.subjects().stream()
                            .noneMatch(other -> other.ref().equals(namesake.ref()));
            // With no namespace of its own, the subject goes wherever the binding is applied.
            return meant
                    ? flaw(
                            binding,
                            index,
                            namesake.ref().display(),
                            account(namesake.ref())
                                    .with(
                                            "namespace",
                                            binding.resource().metadata().get("namespace")),
                            false)
                    : null;
        } else if (parts.group(2) == null) {
            String group = User.ACCOUNTS + ":" + parts.group(1);
            return subject.group() && name.equals(group)
                    ? null
                    : flaw(
                            binding,
                            index,
                            "Group " + group,
                            subject.node().with("kind", Nodes.of("Group")).with("name", Nodes.of(group)),
                            true);
        }
        ObjectRef account = new ObjectRef(Kind.SERVICE_ACCOUNT.title(), parts.group(1), parts.group(2));
        return !subject.group() && User.accountNamed(name) != null
                ? null
                : flaw(binding, index, account.display(), account(account), true);
    }

    static Mapping account(ObjectRef account) {
        return Nodes.mapping("kind", account.kind(), "name", account.name(), "namespace", account.namespace());
    }

    private static Flaw flaw(Binding binding, int index, String meant, Mapping repaired, boolean certain) {
        Binding.Subject subject = binding.subjects().get(index);
        return new Flaw(
                Flaw.Type.BINDING_TO_NOBODY,
                subject.ref(),
                "there is no " + subject.ref().display(),
                "the name is that of " + meant,
                subject.node().at(),
                certain,
                "bind " + meant + " instead",
                Pointer.of("subjects").child(index).set(binding.resource().body(), repaired));
    }
}
