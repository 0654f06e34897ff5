# Argo CD's own manifests isolate the repo server. This repeats their rules and adds the controller, so that it cannot cut
# Argo CD off where those have been left out.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: syncjob-repo-server
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: argocd-repo-server
    # Argo CD's Helm chart need not isolate the repo server, and any policy that selects a pod isolates it.
    matchExpressions:
      - {key: app.kubernetes.io/managed-by, operator: NotIn, values: [Helm]}
  policyTypes: [Ingress]
  ingress:
    # The chart adds the controller's namespace to the first peer.
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: syncjob-controller
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/name
                operator: In
                values: [argocd-server, argocd-application-controller, argocd-applicationset-controller, argocd-notifications-controller]
      ports:
        - {protocol: TCP, port: 8081}
    # The metrics.
    - from:
        - namespaceSelector: {}
      ports:
        - {protocol: TCP, port: 8084}
