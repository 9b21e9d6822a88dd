apiVersion: v1
kind: Pod
metadata:
  name: p
spec:
  containers:
  - name: app
    image: example.com/app:1
    volumeMounts:
    - {name: tls, mountPath: /tls}
  volumes:
  - name: tls
    secret:
      secretName: tls
      defaultMode: 444
sops:
  mac: ENC[AES256_GCM,data:AAAA,iv:AAAA,tag:AAAA,type:str]
  encrypted_regex: ^(data|stringData)$
  version: 3.9.0
