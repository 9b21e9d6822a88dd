package dev.secperm.rbac;

import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import java.util.ArrayList;
import java.util.List;

/** A RoleBinding or ClusterRoleBinding. */
public record Binding(Resource resource, ObjectRef role, List<Subject> subjects) {
    /** The namespace is that of a service account, and empty for a user or group. */
    public record Subject(ObjectRef ref, Mapping node) {
        public boolean group() {
            return ref.kind().equals("Group");
        }

        /** The user or group name that it matches. */
        public String principal() {
            return ref.kind().equals(Kind.SERVICE_ACCOUNT.title())
                    ? User.account(ref.namespace(), ref.name()).name()
                    : ref.name();
        }
    }

    public static Binding of(Resource binding) {
        String namespace = binding.ref().namespace();
        Mapping roleRef = binding.body().mapping("roleRef");
        String roleKind = roleRef.text("kind", "");
        List<Subject> subjects = new ArrayList<>();
        for (Mapping node : binding.body().mappings("subjects")) {
            String kind = node.text("kind", "");
            String home = kind.equals(Kind.SERVICE_ACCOUNT.title()) ? node.name("namespace", namespace) : "";
            subjects.add(new Subject(new ObjectRef(kind, home, node.name("name", "")), node));
        }
        return new Binding(
                binding,
                new ObjectRef(roleKind, roleKind.equals(Kind.ROLE.title()) ? namespace : "", roleRef.name("name", "")),
                subjects);
    }

    public ObjectRef ref() {
        return resource.ref();
    }
}
