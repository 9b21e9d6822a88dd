# The SCC admits this pod, but stock nginx cannot write /var/cache/nginx or bind port 80 under the namespace's uid. It must not get
# a bare "no findings".
# run: explain --openshift -f files-openshift-root-image.yaml
# holds: any(.findings[]; .severity != "info")
apiVersion: apps/v1
kind: Deployment
metadata: {name: site, namespace: apps}
spec:
  selector: {matchLabels: {app: site}}
  template:
    metadata: {labels: {app: site}}
    spec:
      containers: [{name: site, image: "nginx:1.29", ports: [{containerPort: 80}]}]
