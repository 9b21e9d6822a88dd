/** The registry protocol, its credentials, and the limits on where a registry may send us. */
@NullMarked
package dev.secperm.plugin.images.registry;

import org.jspecify.annotations.NullMarked;
