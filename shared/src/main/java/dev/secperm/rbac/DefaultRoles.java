package dev.secperm.rbac;

import dev.secperm.knowledge.Table;
import dev.secperm.manifest.Resource;
import java.util.List;

/** The roles and bindings that every cluster starts with, and that a snapshot seldom holds. */
public final class DefaultRoles {
    public static final List<Resource> ALL = Table.objects(DefaultRoles.class, "default-roles.yaml");

    private DefaultRoles() {}
}
