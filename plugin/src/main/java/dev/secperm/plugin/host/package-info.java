/** What the plugin gets from the process around it, and what it hands back. */
@NullMarked
package dev.secperm.plugin.host;

import org.jspecify.annotations.NullMarked;
