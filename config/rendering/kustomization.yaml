# What rendering needs in Argo CD's namespace.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - network_policy.yaml
  - rbac.yaml
