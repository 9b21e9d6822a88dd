# Another team's SCC wins and turns on readOnlyRootFilesystem, so moving files out of the image fails.
# An emptyDir there would hide the files. Setting the field to false cures it, but only by way of a wider SCC.
# run: explain --openshift -f admission-foreign-scc-read-only.yaml --given admission-foreign-scc-read-only.given.yaml --images admission-foreign-scc-read-only.images.json
# also-with: --error-file admission-foreign-scc-read-only.error.txt
# expect: directory-unwritable
# expect-not: admission-refused
# holds: .workloads[0].admission.policy == "SecurityContextConstraints//vendor-agent"
# holds: any(.workloads[0].admission.changes[]; .path == "/spec/containers/0/securityContext/readOnlyRootFilesystem" and .by == "SecurityContextConstraints//vendor-agent")
# holds: any(.findings[]; .id == "directory-unwritable" and .severity != "info" and (.path // "" | startswith("/manifests")) and (tostring | test("readOnlyRootFilesystem") and test("vendor-agent")))
# holds: all(.findings[].help | splits("[.;]\\s"); (test("emptyDir") | not) or test("\\b(not|no|never|cannot|neither|hides?|instead of|rather than)\\b|n't\\b"; "i"))
# Image facts were read from the report, not from a Dockerfile.
apiVersion: batch/v1
kind: Job
metadata: {name: version, namespace: apps}
spec:
  template:
    spec:
      restartPolicy: OnFailure
      containers:
      - name: payload
        image: quay.io/openshift-release-dev/ocp-release:4.10.20-x86_64
        command: [sh, -c, mv /manifests /etc/cvo/updatepayloads/manifests]
        securityContext: {privileged: true}
        volumeMounts:
        - {name: payloads, mountPath: /etc/cvo/updatepayloads}
      volumes:
      - name: payloads
        hostPath: {path: /etc/cvo/updatepayloads}
