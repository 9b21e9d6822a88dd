/** Who may do what: users, rules, roles and bindings, as the RBAC authorizer sees them. */
@NullMarked
package dev.secperm.rbac;

import org.jspecify.annotations.NullMarked;
