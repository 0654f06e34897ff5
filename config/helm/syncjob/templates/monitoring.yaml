{{- $labels := include "syncjob.labels" . | fromYaml }}
{{- with .Values.monitoring.serviceMonitor }}
{{- if .enabled }}
{{- $monitor := . }}
{{- range $object := include "syncjob.read" (list $ "monitoring-service-monitor") | fromJsonArray }}
  {{- range prepend (.subjects | default list) .metadata }}
    {{- if .namespace }}{{ $_ := set . "namespace" $.Release.Namespace }}{{ end }}
  {{- end }}
  {{- if eq .kind "ServiceMonitor" }}
    {{- $_ := set .metadata "labels" ($monitor.labels | default dict) }}
    {{- $_ := set (first .spec.endpoints) "interval" $monitor.interval }}
    {{- if $.Values.monitoring.insecure }}
      {{- $_ := set .spec "endpoints" (list (omit (first .spec.endpoints) "scheme" "tlsConfig" "authorization")) }}
    {{- end }}
  {{- end }}
  {{- if or (eq .kind "ServiceMonitor") (not $.Values.monitoring.insecure) }}
    {{- include "syncjob.write" (list $ $object) }}
  {{- end }}
{{- end }}
{{- end }}
{{- end }}

{{- with .Values.monitoring.prometheusRule }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: syncjob
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- merge dict (.labels | default dict) $labels | toYaml | nindent 4 }}
spec:
  {{- $.Files.Get "files/alerts.yaml" | fromYaml | toYaml | nindent 2 }}
{{- end }}
{{- end }}

{{- with .Values.monitoring.dashboard }}
{{- if .enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: syncjob-dashboard
  namespace: {{ .namespace | default $.Release.Namespace | quote }}
  labels:
    {{- merge dict (.labels | default dict) $labels | toYaml | nindent 4 }}
data:
  syncjob.json: |
    {{- $.Files.Get "files/dashboard.json" | nindent 4 }}
{{- end }}
{{- end }}
