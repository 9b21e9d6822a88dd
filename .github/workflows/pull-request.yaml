name: Pull request

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
    - uses: actions/checkout@v5
      with:
        persist-credentials: false
    - uses: actions/setup-java@v5
      with:
        distribution: temurin
        java-version: 25
        cache: maven
    - name: Start a cluster
      run: |
        kind create cluster --kubeconfig "$RUNNER_TEMP/kubeconfig" --wait 3m --config - <<END
        apiVersion: kind.x-k8s.io/v1alpha4
        kind: Cluster
        featureGates: {MutatingAdmissionPolicy: true}
        runtimeConfig: {admissionregistration.k8s.io/v1beta1: "true"}
        END
        docker exec kind-control-plane crictl pull busybox:1.37
    - name: Lint and test
      run: >-
        mvn verify --batch-mode --no-transfer-progress -Plint
        -Dsecperm.kubeconfig="$RUNNER_TEMP/kubeconfig" -Dsecperm.image=busybox:1.37
