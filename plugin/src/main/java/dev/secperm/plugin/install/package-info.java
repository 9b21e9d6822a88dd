/** The manifests that install the webhook. */
@NullMarked
package dev.secperm.plugin.install;

import org.jspecify.annotations.NullMarked;
