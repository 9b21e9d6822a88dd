apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Chart.Name }}
spec:
  selector: {matchLabels: {app: app}}
  template:
    metadata: {labels: {app: app}}
    spec:
      securityContext: {{ toYaml .Values.podSecurityContext | nindent 8 }}
      containers:
      - name: app
        image: example.com/app:1
        volumeMounts: [{name: tls, mountPath: /etc/tls}]
      volumes:
      - name: tls
        secret: {secretName: tls, defaultMode: {{ .Values.tlsMode }}}
