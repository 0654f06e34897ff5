# Generated from config/engine-executor/applier by `make generate`. Do not edit.
apiVersion: v1
automountServiceAccountToken: false
kind: ServiceAccount
metadata:
  name: syncjob-applier
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: syncjob-applier-token
rules:
- apiGroups:
  - ""
  resourceNames:
  - syncjob-applier
  resources:
  - serviceaccounts/token
  verbs:
  - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: syncjob-applier
rules:
- apiGroups:
  - '*'
  resources:
  - '*'
  verbs:
  - get
  - list
  - create
  - update
  - patch
  - delete
- apiGroups:
  - rbac.authorization.k8s.io
  resources:
  - roles
  - clusterroles
  verbs:
  - bind
  - escalate
- apiGroups:
  - ""
  resources:
  - serviceaccounts
  verbs:
  - impersonate
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: syncjob-applier-token
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: syncjob-applier-token
subjects:
- kind: ServiceAccount
  name: syncjob-controller
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: syncjob-applier
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: syncjob-applier
subjects:
- kind: ServiceAccount
  name: syncjob-applier
