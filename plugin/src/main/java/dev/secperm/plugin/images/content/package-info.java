/** Images as content that digests name, wherever it is kept: manifests, layers and the cache. */
@NullMarked
package dev.secperm.plugin.images.content;

import org.jspecify.annotations.NullMarked;
