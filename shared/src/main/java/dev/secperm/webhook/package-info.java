/** Answers AdmissionReviews with the engine. The function only carries them here and back. */
@NullMarked
package dev.secperm.webhook;

import org.jspecify.annotations.NullMarked;
