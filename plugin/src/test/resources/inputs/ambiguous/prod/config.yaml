apiVersion: v1
kind: ConfigMap
metadata:
  name: app
data:
  config.yaml: "x"
