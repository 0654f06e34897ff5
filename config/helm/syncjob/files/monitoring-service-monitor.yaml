# Generated from config/monitoring/service-monitor by `make generate`. Do not edit.
apiVersion: v1
automountServiceAccountToken: false
kind: ServiceAccount
metadata:
  name: syncjob-metrics-reader
  namespace: argocd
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
  namespace: argocd
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    kubernetes.io/service-account.name: syncjob-metrics-reader
  name: syncjob-metrics-reader
  namespace: argocd
type: kubernetes.io/service-account-token
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: syncjob
  namespace: argocd
spec:
  endpoints:
  - authorization:
      credentials:
        key: token
        name: syncjob-metrics-reader
    honorLabels: true
    interval: 30s
    port: metrics
    scheme: https
    tlsConfig:
      insecureSkipVerify: true
  selector:
    matchLabels:
      app.kubernetes.io/name: syncjob-controller
