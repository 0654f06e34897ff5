{{- /* The controller's account and rights. This only puts the objects of each file where they belong. */}}
{{- $homes := dict "rbac" .Release.Namespace }}
{{- if eq .Values.executor "engine" }}
{{- $_ := set $homes "engine-executor-applier" .Release.Namespace }}
{{- $_ := set $homes "engine-executor-settings" (include "syncjob.argocdNamespace" .) }}
{{- end }}
{{- if ne .Values.executor "api" }}
{{- $_ := set $homes "rbac-operation" (include "syncjob.argocdNamespace" .) }}
{{- end }}
{{- if and .Values.writeBack.enabled .Values.writeBack.capture (eq .Values.executor "operation") }}
{{- $_ := set $homes "write-back-capture" .Release.Namespace }}
{{- end }}

{{- range $file, $home := $homes }}
{{- range $object := include "syncjob.read" (list $ $file) | fromJsonArray }}
  {{- range .subjects }}
    {{- $_ := set . "namespace" $.Release.Namespace }}
  {{- end }}

  {{- if hasPrefix "Cluster" .kind }}
    {{- include "syncjob.write" (list $ $object) }}
  {{- else if and (eq .kind "RoleBinding") (eq (dig "roleRef" "kind" "" $object) "ClusterRole") }}
    {{- /* Rights on runs and Applications hold in each served namespace, or else everywhere. */}}
    {{- range include "syncjob.namespaces" $ | splitList "," | compact }}
      {{- $_ := set $object.metadata "namespace" . }}
      {{- include "syncjob.write" (list $ $object) }}
    {{- else }}
      {{- include "syncjob.write" (list $ (set $object "kind" "ClusterRoleBinding")) }}
    {{- end }}
  {{- else }}
    {{- $_ := set .metadata "namespace" $home }}
    {{- include "syncjob.write" (list $ $object) }}
  {{- end }}
{{- end }}
{{- end }}

{{- /* Argo CD's Secrets are in its namespace, and a run's in the run's. No value grants all those of a cluster. */}}
{{- if and .Values.writeBack.enabled .Values.writeBack.readSecrets }}
{{- range $home := include "syncjob.namespaces" . | splitList "," | concat (list (include "syncjob.argocdNamespace" .)) | compact | uniq }}
{{- range $object := include "syncjob.read" (list $ "write-back-secrets") | fromJsonArray }}
  {{- range .subjects }}
    {{- $_ := set . "namespace" $.Release.Namespace }}
  {{- end }}
  {{- $_ := set .metadata "namespace" $home }}
  {{- include "syncjob.write" (list $ $object) }}
{{- end }}
{{- end }}
{{- end }}
