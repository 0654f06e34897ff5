apiVersion: v1
kind: Service
metadata:
  name: syncjob-metrics
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "syncjob.selector" . | nindent 4 }}
    {{- include "syncjob.labels" . | nindent 4 }}
spec:
  selector:
    {{- include "syncjob.selector" . | nindent 4 }}
  ports:
    - name: metrics
      port: 8080
      targetPort: metrics
