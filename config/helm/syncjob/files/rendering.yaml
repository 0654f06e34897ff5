# Generated from config/rendering by `make generate`. Do not edit.
apiVersion: v1
automountServiceAccountToken: false
kind: ServiceAccount
metadata:
  name: syncjob-renderer
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: syncjob-renderer
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  - secrets
  verbs:
  - list
  - watch
- apiGroups:
  - ""
  resourceNames:
  - argocd-repo-server-mtls
  resources:
  - secrets
  verbs:
  - get
- apiGroups:
  - argoproj.io
  resources:
  - appprojects
  verbs:
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: syncjob-renderer-user
rules:
- apiGroups:
  - ""
  resourceNames:
  - syncjob-renderer
  resources:
  - serviceaccounts
  verbs:
  - impersonate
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
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: syncjob-repo-server
spec:
  ingress:
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/name: syncjob-controller
    - podSelector:
        matchExpressions:
        - key: app.kubernetes.io/name
          operator: In
          values:
          - argocd-server
          - argocd-application-controller
          - argocd-applicationset-controller
          - argocd-notifications-controller
    ports:
    - port: 8081
      protocol: TCP
  - from:
    - namespaceSelector: {}
    ports:
    - port: 8084
      protocol: TCP
  podSelector:
    matchExpressions:
    - key: app.kubernetes.io/managed-by
      operator: NotIn
      values:
      - Helm
    matchLabels:
      app.kubernetes.io/name: argocd-repo-server
  policyTypes:
  - Ingress
