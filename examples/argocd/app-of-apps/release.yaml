# A run happens once, so each release has new names: change the suffix, and let Argo CD prune the old runs.
apiVersion: syncjob.argoproj.io/v1alpha1
kind: ApplicationSync
metadata:
  name: database-r1
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: "1"
spec:
  application: database
  queueTimeout: 15m
---
apiVersion: syncjob.argoproj.io/v1alpha1
kind: ApplicationSyncSequence
metadata:
  name: services-r1
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: "2"
spec:
  steps:
    - name: backend
      applications: [backend]
    - name: frontend
      applications: [frontend]
      approval: {required: 1}
