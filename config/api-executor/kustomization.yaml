# The controller beside Argo CD, with the api executor. It gets no Kubernetes access to Applications.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: argocd
resources:
  - ../admission
  - ../crd
  - ../rbac
  - ../rendering
  - ../roles
  - ../manager
patches:
  - path: deployment_patch.yaml
