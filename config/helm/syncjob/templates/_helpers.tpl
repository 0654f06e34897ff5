{{/*
Names do not depend on the release. The CRDs, policies and ClusterRoles exist once in a cluster, and people's bindings
refer to the roles by name.
*/}}

{{- define "syncjob.labels" -}}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
app.kubernetes.io/part-of: syncjob
app.kubernetes.io/version: {{ .Chart.AppVersion | trunc 63 | quote }}
{{- end }}

{{- define "syncjob.selector" -}}
app.kubernetes.io/name: syncjob-controller
{{- end }}

{{- define "syncjob.argocdNamespace" -}}
{{ .Values.argocd.namespace | default .Release.Namespace }}
{{- end }}

{{/* Not empty if rendering is on. An Argo CD in another cluster has no repo server that the controller could reach. */}}
{{- define "syncjob.renders" -}}
{{- $remote := and (eq .Values.executor "api") .Values.argocd.server (not .Values.argocd.repoServer) }}
{{- if and .Values.rendering.enabled (not $remote) }}true{{ end }}
{{- end }}

{{/* The served namespaces, separated by commas. Empty for all. */}}
{{- define "syncjob.namespaces" -}}
{{- if kindIs "slice" .Values.namespaces }}
{{- join "," .Values.namespaces }}
{{- else if eq .Values.namespaces "own" }}
{{- include "syncjob.argocdNamespace" . }}
{{- end }}
{{- end }}

{{/* Takes (list $ NAME). The objects of files/NAME.yaml, as a JSON array. */}}
{{- define "syncjob.read" -}}
{{- $path := printf "files/%s.yaml" (last .) }}
{{- $objects := list }}
{{- range (first .).Files.Get $path | required (printf "the chart lacks %s" $path) | splitList "\n---\n" }}
{{- $objects = append $objects (fromYaml .) }}
{{- end }}
{{- toJson $objects }}
{{- end }}

{{/* Takes (list $ OBJECT). The object as a document, with the release's labels. */}}
{{- define "syncjob.write" }}
---
{{ toYaml (merge (deepCopy (last .)) (dict "metadata" (dict "labels" (include "syncjob.labels" (first .) | fromYaml)))) }}
{{- end }}
