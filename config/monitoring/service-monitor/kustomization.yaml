# Optional. It needs the Prometheus Operator, and the controller's namespace.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: argocd
resources:
  - scraper.yaml
  - service_monitor.yaml
