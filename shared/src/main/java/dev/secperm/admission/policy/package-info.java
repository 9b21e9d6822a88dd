/** secperm's own policies, IdentityPolicy and Mutation. The plugin replays and the webhook enforces this same code. */
@NullMarked
package dev.secperm.admission.policy;

import org.jspecify.annotations.NullMarked;
