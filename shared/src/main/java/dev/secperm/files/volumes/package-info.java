/** What each type of volume holds once the kubelet has set it up. */
@NullMarked
package dev.secperm.files.volumes;

import org.jspecify.annotations.NullMarked;
