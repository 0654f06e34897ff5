# Keeps the Applications in step with the files under a Git path. `root` is an Application, with auto-sync off, whose
# source is that path and whose destination is this namespace.
apiVersion: syncjob.argoproj.io/v1alpha1
kind: ApplicationSyncPolicy
metadata: {name: root, namespace: argocd}
spec:
  applications: [root]
  serviceAccountName: root-deployer
  triggers: {newRevision: true, drift: true, refreshInterval: 1m}
  prune: {enabled: true, cooldown: 15m, maxResources: 5}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: root-deployer, namespace: argocd}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: root-deployer, namespace: argocd}
rules:
  - {apiGroups: [argoproj.io], resources: [applications], resourceNames: [root], verbs: [sync]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: root-deployer, namespace: argocd}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: root-deployer}
subjects:
  - {kind: ServiceAccount, name: root-deployer, namespace: argocd}
