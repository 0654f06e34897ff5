# Put this among an Application's manifests, and each of its syncs first syncs the Application "database".
# Never name the Application that holds the hook: its sync and the run would wait for each other.
apiVersion: syncjob.argoproj.io/v1alpha1
kind: ApplicationSync
metadata:
  generateName: database-first- # not a fixed name, so that no sync can be judged by the run of an earlier one
  namespace: argocd             # where the Applications are
  annotations:
    argocd.argoproj.io/hook: PreSync
spec:
  application: database
  queueTimeout: 15m # Argo CD waits for as long as the run does
  timeout: 10m
