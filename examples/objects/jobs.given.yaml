apiVersion: v1
kind: List
items:
- &job
  apiVersion: batch/v1
  kind: Job
  metadata: {name: unset}
  spec: &spec
    suspend: true
    template:
      spec:
        restartPolicy: Never
        containers: [{name: app, image: example.com/app:1}]
- {<<: *job, metadata: {name: long}, spec: {<<: *spec, ttlSecondsAfterFinished: 86400}}
- {<<: *job, metadata: {name: short}, spec: {<<: *spec, ttlSecondsAfterFinished: 60}}
- <<: *job
  metadata:
    name: nightly
    ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: nightly, uid: "1"}]
