/** What the engines that speak CEL share: inputs, checks, patches and verdicts. */
@NullMarked
package dev.secperm.admission.rules;

import org.jspecify.annotations.NullMarked;
