{{- /* Not in crds/, which Helm never upgrades. Deleting a CRD would delete every run, so they are kept. */}}
{{- if .Values.crds.install }}
{{- range include "syncjob.read" (list $ "crd") | fromJsonArray }}
{{- include "syncjob.write" (list $ (merge . (dict "metadata" (dict "annotations" (dict "helm.sh/resource-policy" "keep"))))) }}
{{- end }}
{{- end }}
