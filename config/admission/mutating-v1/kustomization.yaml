# Optional. It is ../mutating for Kubernetes 1.36 and later, which serve MutatingAdmissionPolicy as v1.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../mutating
patches:
  - target:
      group: admissionregistration.k8s.io
    patch: |
      - op: replace
        path: /apiVersion
        value: admissionregistration.k8s.io/v1
