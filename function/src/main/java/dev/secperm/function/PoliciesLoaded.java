package dev.secperm.function;

import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** The function is ready once it has its policies. */
@Readiness
@Singleton
class PoliciesLoaded implements HealthCheck {
    private final PolicyStore policies;

    PoliciesLoaded(PolicyStore policies) {
        this.policies = policies;
    }

    @Override
    public HealthCheckResponse call() {
        return HealthCheckResponse.named("policies loaded")
                .status(policies.loaded())
                .build();
    }
}
