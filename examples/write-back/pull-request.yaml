# Proposes two values, and ends when the request is merged or closed.
apiVersion: syncjob.argoproj.io/v1alpha1
kind: ApplicationWriteBack
metadata:
  generateName: scale-shop-staging-
spec:
  application: shop-staging
  reason: Ready for the sale
  edits:
    - file: values.yaml # relative to the source's path
      set:
        image.tag: "1.4.2"
        replicas: 3
  commit:
    message: "Scale ${{ app }}"
    signOff: true
  pullRequest:
    provider: Gitea # GitHub and GitLab are known by their public hosts
    labels: [deploy]
  secretName: git # username and password, or token
