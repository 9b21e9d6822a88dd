/** What a policy engine implements to take part in the replay. */
@NullMarked
package dev.secperm.admission.plugin;

import org.jspecify.annotations.NullMarked;
