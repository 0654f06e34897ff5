# The default install, with the rights that only some write-backs need: to read Secrets, and the live objects to capture.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: argocd
resources:
  - ../default
  - capture
  - secrets
