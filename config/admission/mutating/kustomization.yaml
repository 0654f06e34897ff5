# Optional. It needs the API admissionregistration.k8s.io/v1beta1 with the feature gate MutatingAdmissionPolicy.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - requester.yaml
