/** The changes that may cure a finding. They only propose; none is offered before it is proved. */
@NullMarked
package dev.secperm.fix.cures;

import org.jspecify.annotations.NullMarked;
