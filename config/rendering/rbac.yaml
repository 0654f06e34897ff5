# Rendering gives the repo server what Argo CD would: its settings, and the credentials of the repository. It reads them as
# an account of its own, so that nothing else in the controller comes to use them.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: syncjob-renderer
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: syncjob-renderer
rules:
  # It asks only for the Secrets of repositories, by their label. RBAC cannot say that.
  - apiGroups: [""]
    resources: [configmaps, secrets]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [argocd-repo-server-mtls]
    verbs: [get]
  - apiGroups: [argoproj.io]
    resources: [appprojects]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: syncjob-renderer
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: syncjob-renderer
subjects:
  - kind: ServiceAccount
    name: syncjob-renderer
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: syncjob-renderer-user
rules:
  - apiGroups: [""]
    resources: [serviceaccounts]
    resourceNames: [syncjob-renderer]
    verbs: [impersonate]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: syncjob-renderer-user
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: syncjob-renderer-user
subjects:
  - kind: ServiceAccount
    name: syncjob-controller
