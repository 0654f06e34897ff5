# Generated from config/write-back/secrets by `make generate`. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: syncjob-write-back-secrets
rules:
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - get
  - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: syncjob-write-back-secrets
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: syncjob-write-back-secrets
subjects:
- kind: ServiceAccount
  name: syncjob-controller
