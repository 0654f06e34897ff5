{{- range include "syncjob.read" (list $ "roles") | fromJsonArray }}
{{- include "syncjob.write" (list $ .) }}
{{- end }}
