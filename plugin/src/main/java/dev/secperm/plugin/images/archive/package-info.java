/** OCI layouts and the archives of {@code docker save}. */
@NullMarked
package dev.secperm.plugin.images.archive;

import org.jspecify.annotations.NullMarked;
