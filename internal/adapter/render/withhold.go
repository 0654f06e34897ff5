package render

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"syncjob.argoproj.io/syncjob/internal/adapter/argocd/reposerver"
)

// harmlessCauses are phrases of the repo server's errors that quote nothing.
var harmlessCauses = []string{
	"connection refused", "no such host", "i/o timeout", "deadline exceeded", "authentication required", "repository not found",
	"app path does not exist", "unable to resolve", "not our ref", "asks for a client certificate", "handshake failed",
}

// Withhold returns what may be said of an error to somebody who may not read the Application. The repo server's errors
// quote Helm's command line, parameters included, and pieces of the manifests. Those about settings quote Secrets.
func Withhold(err error) string {
	if errors.Is(err, reposerver.ErrSettings) {
		return reposerver.ErrSettings.Error() + "; check argocd-cm and the repositories' Secrets"
	}
	fault, ok := errors.AsType[*reposerver.SourceError](err)
	if !ok {
		return err.Error()
	}
	text := fmt.Sprintf("the repo server could not render source %d of %d", fault.Index+1, fault.Of)
	if i := slices.IndexFunc(harmlessCauses, func(cause string) bool { return strings.Contains(strings.ToLower(err.Error()), cause) }); i >= 0 {
		return text + ": " + harmlessCauses[i]
	}
	return text + ", and its log says why"
}
