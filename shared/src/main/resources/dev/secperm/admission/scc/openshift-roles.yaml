# What OpenShift aggregates into view, edit and admin, and its roles for images.
# Facts from openshift/openshift-apiserver, test/testdata/bootstrappolicy/bootstrap_cluster_roles.yaml.

- <<: &role {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole}
  metadata: {name: "system:openshift:aggregate-to-view", labels: {rbac.authorization.k8s.io/aggregate-to-view: "true"}}
  rules:
  - {verbs: &read [get, list, watch], apiGroups: &apps ["", apps.openshift.io], resources: [deploymentconfigs, deploymentconfigs/scale,
     deploymentconfigs/log, deploymentconfigs/status]}
  - {verbs: *read, apiGroups: &build ["", build.openshift.io], resources: [buildconfigs, buildconfigs/webhooks, builds, builds/log, buildlogs]}
  - {verbs: *read, apiGroups: &image ["", image.openshift.io], resources: [imagestreamimages, imagestreammappings, imagestreams,
     imagestreams/status, imagestreamtags, imagetags]}
  - {verbs: [get], apiGroups: &project ["", project.openshift.io], resources: [projects]}
  - {verbs: *read, apiGroups: ["", quota.openshift.io], resources: [appliedclusterresourcequotas]}
  - {verbs: *read, apiGroups: &route ["", route.openshift.io], resources: [routes, routes/status]}
  - {verbs: *read, apiGroups: &template ["", template.openshift.io], resources: &templates [processedtemplates, templateconfigs,
     templateinstances, templates]}
- <<: *role
  metadata: {name: "system:openshift:aggregate-to-edit", labels: {rbac.authorization.k8s.io/aggregate-to-edit: "true"}}
  rules:
  - {verbs: &write [create, delete, deletecollection, get, list, patch, update, watch], apiGroups: *apps, resources: [deploymentconfigs,
     deploymentconfigs/scale]}
  - {verbs: [create], apiGroups: *apps, resources: [deploymentconfigrollbacks, deploymentconfigs/instantiate, deploymentconfigs/rollback]}
  - {verbs: *write, apiGroups: *build, resources: [buildconfigs, buildconfigs/webhooks, builds, buildlogs]}
  - {verbs: [create], apiGroups: *build, resources: [buildconfigs/instantiate, buildconfigs/instantiatebinary, builds/clone]}
  - {verbs: [update], apiGroups: *build, resources: [builds/details]}
  - {verbs: *write, apiGroups: *image, resources: [imagestreamimages, imagestreammappings, imagestreams, imagestreams/secrets, imagestreamtags,
     imagetags]}
  - {verbs: [get, update], apiGroups: *image, resources: [imagestreams/layers]}
  - {verbs: [create], apiGroups: *image, resources: [imagestreamimports]}
  - {verbs: *write, apiGroups: *route, resources: [routes]}
  - {verbs: [create], apiGroups: *route, resources: [routes/custom-host]}
  - {verbs: *write, apiGroups: *template, resources: *templates}
- <<: *role
  metadata: {name: "system:openshift:aggregate-to-admin", labels: {rbac.authorization.k8s.io/aggregate-to-admin: "true"}}
  rules:
  - {verbs: *write, apiGroups: &authorization ["", authorization.openshift.io], resources: [rolebindings, roles]}
  - {verbs: [create], apiGroups: *authorization, resources: [localresourceaccessreviews, localsubjectaccessreviews, resourceaccessreviews,
     subjectaccessreviews, subjectrulesreviews]}
  - {verbs: *read, apiGroups: *authorization, resources: [rolebindingrestrictions]}
  - {verbs: [create], apiGroups: ["", security.openshift.io], resources: [podsecuritypolicyreviews, podsecuritypolicyselfsubjectreviews,
     podsecuritypolicysubjectreviews]}
  - {verbs: [delete, get], apiGroups: *project, resources: [projects]}
  - {verbs: [update], apiGroups: *route, resources: [routes/status]}
- <<: *role
  metadata: {name: "system:image-puller"}
  rules: [{verbs: [get], apiGroups: *image, resources: [imagestreams/layers]}]
- <<: *role
  metadata: {name: "system:image-pusher"}
  rules: [{verbs: [get, update], apiGroups: *image, resources: [imagestreams/layers]}]
