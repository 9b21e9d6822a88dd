/** Raw requests to an API server, through fabric8's HTTP client. */
@NullMarked
package dev.secperm.plugin.api;

import org.jspecify.annotations.NullMarked;
