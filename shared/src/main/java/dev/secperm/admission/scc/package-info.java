/** OpenShift's SCCs and Kubernetes' PodSecurityPolicies, which fill in and check a pod in nearly one way. */
@NullMarked
package dev.secperm.admission.scc;

import org.jspecify.annotations.NullMarked;
