/** Which mounted files a container needs, for what, and which program will judge them. */
@NullMarked
package dev.secperm.files.uses;

import org.jspecify.annotations.NullMarked;
