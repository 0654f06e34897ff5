# Roles for people and CI. Only syncjob-querier is bound, in config/admission.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - roles.yaml
