/** Runs the user's own helm and kubectl for the sources, and finds their files and charts. */
@NullMarked
package dev.secperm.plugin.render;

import org.jspecify.annotations.NullMarked;
