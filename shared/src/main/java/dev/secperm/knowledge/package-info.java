/** The tables of programs, images and storage drivers. A native image reads them at build time. */
@NullMarked
package dev.secperm.knowledge;

import org.jspecify.annotations.NullMarked;
