/** Works out where to connect and as whom, by kubectl's rules, from which fabric8's own differ. */
@NullMarked
package dev.secperm.plugin.kubeconfig;

import org.jspecify.annotations.NullMarked;
