# The account that the checks in this folder act as, in the sequences' namespace.
apiVersion: v1
kind: ServiceAccount
metadata: {name: release-checks, namespace: argocd}
---
# The controller may act as this account, and no other.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: impersonate-release-checks, namespace: argocd}
rules:
  - {apiGroups: [""], resources: [serviceaccounts], resourceNames: [release-checks], verbs: [impersonate]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: impersonate-release-checks, namespace: argocd}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: impersonate-release-checks}
subjects:
  - {kind: ServiceAccount, name: syncjob-controller, namespace: argocd}
---
# Bind this to those who create the sequences.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: use-release-checks, namespace: argocd}
rules:
  - {apiGroups: [""], resources: [serviceaccounts], resourceNames: [release-checks], verbs: [use]}
  - {apiGroups: [""], resources: [secrets], resourceNames: [prometheus-headers], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: release-checks-headers, namespace: argocd}
rules:
  - {apiGroups: [""], resources: [secrets], resourceNames: [prometheus-headers], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: release-checks-headers, namespace: argocd}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: release-checks-headers}
subjects:
  - {kind: ServiceAccount, name: release-checks, namespace: argocd}
---
# Observing takes list and watch; a template takes create and delete too.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: release-checks, namespace: shop-staging}
rules:
  - {apiGroups: [batch], resources: [jobs], verbs: [create, list, watch, delete]}
  - {apiGroups: [argoproj.io], resources: [analysisruns], verbs: [create, list, watch, delete]}
  - {apiGroups: [argoproj.io], resources: [rollouts], verbs: [list, watch]}
  - {apiGroups: [serving.knative.dev], resources: [services], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: release-checks, namespace: shop-staging}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: release-checks}
subjects:
  - {kind: ServiceAccount, name: release-checks, namespace: argocd}
