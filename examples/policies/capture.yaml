# Commits the selector that Argo Rollouts switches in a blue-green release, so that no sync switches it back. `shop` is an
# Application, with auto-sync off, whose manifest of the Service has that key. The controller needs --write-back.
apiVersion: v1
kind: ServiceAccount
metadata: {name: shop-deployer, namespace: argocd}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: shop-deployer, namespace: argocd}
rules:
  - {apiGroups: [argoproj.io], resources: [applications], resourceNames: [shop], verbs: [sync, writeback]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: shop-deployer, namespace: argocd}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: shop-deployer}
subjects:
  - {kind: ServiceAccount, name: shop-deployer, namespace: argocd}
---
apiVersion: syncjob.argoproj.io/v1alpha1
kind: ApplicationSyncPolicy
metadata: {name: shop, namespace: argocd}
spec:
  applications: [shop]
  serviceAccountName: shop-deployer
  triggers: {newRevision: true, drift: true}
  capture:
    resources:
      - resource: {kind: Service, name: shop}
        fields: [spec.selector.rollouts-pod-template-hash]
    commit: {message: "Record the active version of ${{ app }}"}
