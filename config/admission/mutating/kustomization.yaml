# Optional. It needs the API admissionregistration.k8s.io/v1beta1 with the feature gate MutatingAdmissionPolicy.
# From Kubernetes 1.36, use ../mutating-v1.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - requester.yaml
