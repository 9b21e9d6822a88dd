/** A request on its way through admission, and what every kind of policy needs to judge it. */
@NullMarked
package dev.secperm.admission.request;

import org.jspecify.annotations.NullMarked;
