package dev.secperm.plugin.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Result;
import dev.secperm.harness.Shell;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** CEL's errors quote the value that an expression failed on, and that value may be a credential. */
class FailedExpressionTest {
    private static final String POD = """
            ---
            {apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: x, env: [{name: A, value: hunter2}]}]}}
            ---
            """;
    private static final String MUTATION = """
            apiVersion: secperm.dev/v1alpha1
            kind: Mutation
            metadata: {name: m}
            spec: {location: "spec.containers[name: *].env[name: *].value", when: "int(self) > 3", set: "3"}
            """;
    private static final String EXCEPTION = """
            apiVersion: policies.kyverno.io/v1
            kind: ValidatingPolicy
            metadata: {name: v}
            spec:
              matchConstraints: {resourceRules: [{apiGroups: [""], operations: [CREATE], resources: [pods]}]}
              validations: [{expression: "false"}]
            ---
            apiVersion: policies.kyverno.io/v1
            kind: PolicyException
            metadata: {name: e}
            spec:
              policyRefs: [{name: v, kind: ValidatingPolicy}]
              matchConditions: [{name: c, expression: "int(object.spec.containers[0].env[0].value) > 0"}]
            """;

    @ParameterizedTest
    @ValueSource(strings = {MUTATION, EXCEPTION})
    void theValueOfAVariableIsNotShown(String policy) {
        Result result = Shell.inRoot().reading(POD + policy).secperm("explain", "-f", "-");

        assertThat(result.out() + result.err()).contains("(not shown)").doesNotContain("hunter2");
    }
}
