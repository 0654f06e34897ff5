# Prometheus scrapes as this account, which can only read metrics. Its own token can do more, and so is not sent to a
# server whose certificate it cannot check.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: syncjob-metrics-reader
automountServiceAccountToken: false
---
apiVersion: v1
kind: Secret
metadata:
  name: syncjob-metrics-reader
  annotations:
    kubernetes.io/service-account.name: syncjob-metrics-reader
type: kubernetes.io/service-account-token
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: syncjob-metrics-reader
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: syncjob-metrics-reader
subjects:
  - kind: ServiceAccount
    name: syncjob-metrics-reader
