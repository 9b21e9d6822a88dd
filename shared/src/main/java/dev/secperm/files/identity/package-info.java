/** Who a container's process is: its uid, gid, groups and capabilities. */
@NullMarked
package dev.secperm.files.identity;

import org.jspecify.annotations.NullMarked;
