/** Replays Kubewarden's allowed-fsgroups-psp and user-group-psp, quirks included. */
@NullMarked
package dev.secperm.admission.kubewarden;

import org.jspecify.annotations.NullMarked;
