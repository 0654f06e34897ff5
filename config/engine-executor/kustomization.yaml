# The controller with the engine executor. It applies the manifests itself, and needs far more rights for that.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: argocd
resources:
  - ../default
  - applier
  - settings
patches:
  - path: deployment_patch.yaml
