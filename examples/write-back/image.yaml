# Gives an image a new tag, and pushes that to the branch that the Application tracks. The tag goes to the Application's
# .argocd-source file, or to its values or kustomization if it has Helm parameters or Kustomize images of its own.
apiVersion: syncjob.argoproj.io/v1alpha1
kind: ApplicationWriteBack
metadata:
  generateName: bump-shop-staging-
spec:
  application: shop-staging
  images:
    - name: registry.example.com/shop
      tag: "1.4.2"
