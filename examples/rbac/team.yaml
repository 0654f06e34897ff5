# One team on a shared Argo CD. Its developers sync dev freely, and reach prod only past a release manager.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: shop-uses-syncjob, namespace: argocd}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: syncjob-user}
subjects:
  - {kind: Group, name: shop-developers}
  - {kind: Group, name: shop-release-managers}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: shop-developers, namespace: argocd}
rules:
  - {apiGroups: [argoproj.io], resources: [applications], resourceNames: [shop-dev], verbs: [sync, override]}
  - {apiGroups: [argoproj.io], resources: [applications], resourceNames: [shop-staging], verbs: [sync]}
  - {apiGroups: [argoproj.io], resources: [applications], resourceNames: [shop-prod-eu, shop-prod-us], verbs: [promote]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: shop-developers, namespace: argocd}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: shop-developers}
subjects:
  - {kind: Group, name: shop-developers}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: shop-release-managers, namespace: argocd}
rules:
  - {apiGroups: [argoproj.io], resources: [applications], resourceNames: [shop-prod-eu, shop-prod-us], verbs: [approve]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: shop-release-managers, namespace: argocd}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: shop-release-managers}
subjects:
  - {kind: Group, name: shop-release-managers}
