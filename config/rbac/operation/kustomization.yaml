# What only the operation executor needs.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - role.yaml
  - role_binding.yaml
  - workloads.yaml
