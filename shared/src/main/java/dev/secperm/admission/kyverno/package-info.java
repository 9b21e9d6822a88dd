/** Kyverno: its CEL is evaluated here, and its classic rules by its own command. */
@NullMarked
package dev.secperm.admission.kyverno;

import org.jspecify.annotations.NullMarked;
