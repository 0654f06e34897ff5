# The default install, serving runs and Applications in every namespace.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: argocd
resources:
  - ../default
  - cluster_role_binding.yaml
patches:
  - target:
      kind: Deployment
    patch: |
      - {op: test, path: /spec/template/spec/containers/0/args/2, value: --namespaces=$(POD_NAMESPACE)}
      - {op: remove, path: /spec/template/spec/containers/0/args/2}
