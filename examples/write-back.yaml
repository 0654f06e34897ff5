# Commits a new image to the Application's manifest in Git. It deploys nothing.
apiVersion: syncjob.argoproj.io/v1alpha1
kind: ApplicationWriteBack
metadata:
  generateName: bump-node-front-end-
spec:
  application: node-front-end
  edits:
    - file: deployment.yaml # relative to the source's path
      set:
        spec.template.spec.containers[name=main].image: node-front-end:3.0
