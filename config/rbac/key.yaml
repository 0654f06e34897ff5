# The controller puts its key for digests here when it first starts. Applying this file again keeps the key.
apiVersion: v1
kind: Secret
metadata:
  name: syncjob-key
  annotations:
    # It must last as long as the runs, policies and records.
    helm.sh/resource-policy: keep
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: syncjob-key
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [syncjob-key]
    verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: syncjob-key
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: syncjob-key
subjects:
  - kind: ServiceAccount
    name: syncjob-controller
