# 440 without a leading zero is decimal, and the mode that it names is not the one that was meant.
# run: explain -f decimal-mode.yaml
# expect: mode-decimal
apiVersion: v1
kind: Pod
metadata:
  name: report
spec:
  securityContext: {runAsUser: 0}
  containers:
  - name: report
    image: example.com/report:1
    volumeMounts:
    - {name: settings, mountPath: /etc/report}
  volumes:
  - name: settings
    configMap:
      name: report
      defaultMode: 440
