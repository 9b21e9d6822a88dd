apiVersion: apps/v1
kind: Deployment
metadata: {name: big}
spec:
  replicas: 0
  selector:
    matchLabels: {app: big}
  template:
    metadata:
      labels: {app: big}
    spec:
      containers:
      - {name: greedy, image: example.com/app:1, resources: {limits: {memory: 8Gi}, requests: {memory: 6000M}}}
      - {name: modest, image: example.com/app:1, resources: {limits: {memory: 5120Mi}}}
