/** Gets images from registries and archives, and keeps their listings. Nothing in an image or from a registry is trusted. */
@NullMarked
package dev.secperm.plugin.images;

import org.jspecify.annotations.NullMarked;
