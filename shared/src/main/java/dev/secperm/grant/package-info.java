/** Least-privilege accounts and `use` bindings for a set of workloads. */
@NullMarked
package dev.secperm.grant;

import org.jspecify.annotations.NullMarked;
