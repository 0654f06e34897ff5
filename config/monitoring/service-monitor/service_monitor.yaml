apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: syncjob
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: syncjob-controller
  endpoints:
    - port: metrics
      interval: 30s
      # Otherwise the label `namespace` would be the controller's, not the run's.
      honorLabels: true
      scheme: https
      # The controller signs its own certificate at each start.
      tlsConfig:
        insecureSkipVerify: true
      authorization:
        credentials:
          name: syncjob-metrics-reader
          key: token
