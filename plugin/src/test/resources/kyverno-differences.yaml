# Kyverno's own tests judge an object as it is written. A cluster fills in its defaults first, and then admits the pods too.
# These objects get another answer for that reason.

# The server copies limits into requests, which leaves the policy nothing to add.
karpenter--set-karpenter-non-cpu-limits: [Pod/test2]
karpenter-mpol--set-karpenter-non-cpu-limits: [Pod/test2]
# The server makes imagePullPolicy Always for an image with no tag or with the tag latest.
other--always-pull-images: [Pod/myapp-pod-1]
other--imagepullpolicy-always: [Pod/myapp-pod-2, Deployment/mydeploy1]
other-mpol--always-pull-images: [Pod/myapp-pod-1, Pod/myapp-pod-2]
# The Deployment has the label that exempts it, and its pods do not.
other--restrict-automount-sa-token: [Deployment/deploy-policy-reporter]
# The policy repeats the pod's volumes. With the token's among them, Kyverno refuses that as a change of an atomic list.
other-mpol--add-certificates-volume: [Pod/mypod]
