/** Predicts whether a tool's apply gets past RBAC, object by object and in that tool's own order. */
@NullMarked
package dev.secperm.apply;

import org.jspecify.annotations.NullMarked;
