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
            - --executor=engine
            - --applier-service-account=$(POD_NAMESPACE)/syncjob-applier
          env:
            - name: KUBECACHEDIR
              value: /var/cache/syncjob
          volumeMounts:
            - name: cache
              mountPath: /var/cache/syncjob
      volumes:
        - name: cache
          emptyDir: {}
