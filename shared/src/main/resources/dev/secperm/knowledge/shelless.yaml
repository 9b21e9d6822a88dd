# Images with no shell, as patterns on REPOSITORY:TAG. Tags with "debug" or "-dev" have one.

- images: ["*distroless*"]
  source: GoogleContainerTools/distroless README.md
- images: ["*chainguard/*"]
  source: chainguard-images/images BEST_PRACTICES.md
- images: ["*jetstack/cert-manager-*"]
  source: cert-manager/cert-manager make/base_images.mk
- images: ["*kube-state-metrics/kube-state-metrics:*"]
  source: kubernetes/kube-state-metrics Dockerfile
- images: ["*etcd-development/etcd:*", "*coreos/etcd:*"]
  source: etcd-io/etcd Dockerfile
