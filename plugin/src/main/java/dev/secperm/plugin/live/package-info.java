/** Fills a snapshot from a cluster: the targets, what they refer to, and what their containers show. */
@NullMarked
package dev.secperm.plugin.live;

import org.jspecify.annotations.NullMarked;
