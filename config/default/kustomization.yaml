# The controller beside Argo CD, with the operation executor, serving Argo CD's own namespace.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: argocd
resources:
  - ../admission
  - ../crd
  - ../rbac
  - ../rbac/operation
  - ../rendering
  - ../roles
  - ../manager
