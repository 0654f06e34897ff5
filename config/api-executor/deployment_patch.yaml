apiVersion: apps/v1
kind: Deployment
metadata:
  name: syncjob-controller
spec:
  template:
    spec:
      containers:
        - name: controller
          args:
            - --leader-elect
            - --record-observed
            - --namespaces=$(POD_NAMESPACE)
            - --argocd-namespace=$(POD_NAMESPACE)
            - --repo-server=argocd-repo-server:8081
            - --render-service-account=syncjob-renderer
            - --executor=api
            - --argocd-server=argocd-server
            - --argocd-token-file=/etc/syncjob/argocd/token
            - --argocd-ca-file=/etc/syncjob/argocd/ca.crt
          volumeMounts:
            - name: argocd
              mountPath: /etc/syncjob/argocd
              readOnly: true
      volumes:
        - name: argocd
          secret:
            secretName: syncjob-argocd
