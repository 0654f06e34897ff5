{{- if eq .Values.authorization.mode "rbac" }}
{{- range include "syncjob.read" (list $ "admission") | fromJsonArray }}
{{- if eq .kind "ClusterRoleBinding" }}
{{- $subjects := list }}
{{- range $.Values.authorization.queryGroups }}
{{- $subjects = append $subjects (dict "apiGroup" "rbac.authorization.k8s.io" "kind" "Group" "name" .) }}
{{- end }}
{{- $_ := set . "subjects" $subjects }}
{{- end }}
{{- include "syncjob.write" (list $ .) }}
{{- end }}

{{- if .Values.authorization.fillRequester }}
{{- range include "syncjob.read" (list $ "admission-mutating") | fromJsonArray }}
{{- /* A cluster that has the API as v1 need not serve the beta. */}}
{{- if $.Capabilities.APIVersions.Has (printf "admissionregistration.k8s.io/v1/%s" .kind) }}
{{- $_ := set . "apiVersion" "admissionregistration.k8s.io/v1" }}
{{- end }}
{{- if $.Capabilities.APIVersions.Has (printf "%s/%s" .apiVersion .kind) }}
{{- include "syncjob.write" (list $ .) }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}

{{- if .Values.exclusiveMode }}
{{- if eq .Values.executor "api" }}
{{- fail "exclusiveMode cannot go with executor: api, whose syncs Argo CD's server writes like anybody's" }}
{{- end }}
{{- range include "syncjob.read" (list $ "admission-exclusive") | fromJsonArray }}
{{- include "syncjob.write" (list $ .) }}
{{- end }}
{{- end }}
