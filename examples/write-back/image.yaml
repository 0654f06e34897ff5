# Gives an image a new tag in the Application's .argocd-source file, and pushes that to the branch that it tracks.
apiVersion: syncjob.argoproj.io/v1alpha1
kind: ApplicationWriteBack
metadata:
  generateName: bump-shop-staging-
spec:
  application: shop-staging
  images:
    - name: registry.example.com/shop
      tag: "1.4.2"
