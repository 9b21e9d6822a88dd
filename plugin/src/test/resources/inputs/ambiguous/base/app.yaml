apiVersion: apps/v1
kind: Deployment
metadata:
  name: app
spec:
  selector: {matchLabels: {app: app}}
  template:
    metadata: {labels: {app: app}}
    spec:
      containers:
      - name: app
        image: example.com/app:1
        volumeMounts:
        - name: cfg
          mountPath: /etc/app/config.yaml
          subPath: config.yaml
      volumes:
      - name: cfg
        configMap:
          name: app
