# A pipeline's account. It syncs shop-dev and shop-staging by itself, and shop-prod only after somebody's approval.
# Apply it in the namespace of the Applications.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: shop-deployer
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: shop-deployer
rules:
  - apiGroups: [syncjob.argoproj.io]
    resources: [applicationsyncs, applicationsyncsequences]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [argoproj.io]
    resources: [applications]
    resourceNames: [shop-dev, shop-staging]
    verbs: [sync, override]
  - apiGroups: [argoproj.io]
    resources: [applications]
    resourceNames: [shop-prod]
    verbs: [promote]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: shop-deployer
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: shop-deployer}
subjects:
  - {kind: ServiceAccount, name: shop-deployer}
