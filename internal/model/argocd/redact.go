package argocd

import (
	"regexp"
	"strings"
)

// withParameters matches the start of a quoted command that was given a source's parameters. Argo CD hands inline
// values to Helm in a file whose name is a UUID.
var withParameters = regexp.MustCompile("(?s)`(\\S+ template) (?:.*? )?(?:--set|--values \\S*[-0-9a-f]{36}[ `])|`(\\S*kustomize\\S* edit) ")

// templateLine matches the place of a fault in a chart.
var templateLine = regexp.MustCompile(`templates/[-\w./]+(:\d+)*`)

// Redact makes an error of Argo CD's fit for those who may not read the Application. Argo CD quotes a command that has
// failed with all its arguments, and the command's output can repeat them. So only the place of the fault is kept.
func Redact(message string) string {
	at := withParameters.FindStringSubmatchIndex(message)
	if at == nil {
		return message
	}
	command, place := withParameters.ExpandString(nil, "$1$2", message, at), ""
	if end := strings.LastIndex(message, "` failed"); end > at[0] {
		if line := templateLine.FindString(message[end:]); line != "" {
			place = " at " + line
		}
	}
	return message[:at[0]] + "`" + string(command) + "` failed" + place + ". Its error can quote parameters, so see Argo CD or its repo server's log."
}
