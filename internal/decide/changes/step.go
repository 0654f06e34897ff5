package changes

import (
	"strings"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// OfStep returns a line for each change of a step, with the values that it copies or captures once those are resolved.
func OfStep(template *v1alpha1.WriteBackTemplate, step *v1alpha1.StepStatus) (lines []string) {
	resolved := step.Resolved.Changes()
	if resolved == nil {
		return Of(template.Changes)
	}
	for _, app := range resolved {
		for _, line := range Of(app.Changes) {
			if len(resolved) > 1 {
				line = app.Application + ": " + line
			}
			lines = append(lines, line)
		}
	}
	if origins := template.CopiedFrom(); len(origins) > 0 {
		lines = append(lines, "with values copied from "+strings.Join(origins, ", "))
	}
	return lines
}
