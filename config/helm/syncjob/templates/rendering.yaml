{{- /* What the controller needs in Argo CD's namespace to use the repo server. The engine needs the way there too. */}}
{{- $home := include "syncjob.argocdNamespace" . }}
{{- $renders := include "syncjob.renders" . }}
{{- $policy := or $renders (eq .Values.executor "engine") | empty | ternary "never" .Values.rendering.networkPolicy }}

{{- if eq $policy "auto" }}
{{- range (lookup "networking.k8s.io/v1" "NetworkPolicy" $home "").items }}
  {{- $selects := eq (dig "podSelector" "matchLabels" "app.kubernetes.io/name" "" .spec) "argocd-repo-server" }}
  {{- if and $selects (has "Ingress" .spec.policyTypes) (ne .metadata.name "syncjob-repo-server") }}
    {{- $policy = "always" }}
  {{- end }}
{{- end }}
{{- end }}

{{- range $object := include "syncjob.read" (list $ "rendering") | fromJsonArray }}
  {{- $_ := set .metadata "namespace" $home }}
  {{- range .subjects }}
    {{- $_ := set . "namespace" (eq .name "syncjob-controller" | ternary $.Release.Namespace $home) }}
  {{- end }}

  {{- if ne .kind "NetworkPolicy" }}
    {{- if $renders }}{{ include "syncjob.write" (list $ $object) }}{{ end }}
  {{- else if ne $policy "never" }}
    {{- if eq $policy "always" }}
      {{- $_ := unset .spec.podSelector "matchExpressions" }}
    {{- end }}
    {{- if ne $home $.Release.Namespace }}
      {{- $_ := set (first (first .spec.ingress).from) "namespaceSelector" (dict "matchLabels" (dict "kubernetes.io/metadata.name" $.Release.Namespace)) }}
    {{- end }}
    {{- include "syncjob.write" (list $ $object) }}
  {{- end }}
{{- end }}
