/** What is known of a container's image: what the user has stated, else what was read from it, else the table. */
@NullMarked
package dev.secperm.image;

import org.jspecify.annotations.NullMarked;
