package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"google.golang.org/grpc/codes"

	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// serverError is an error that Argo CD itself has answered with.
type serverError struct {
	Code    codes.Code `json:"code"`
	Message string     `json:"message"`
}

func (e *serverError) Error() string { return argocd.Redact(e.Message) }

// readError returns the error of an answer that is no success.
func readError(answer *http.Response) error {
	const maxError = 1 << 20
	var own serverError
	switch err := json.NewDecoder(io.LimitReader(answer.Body, maxError)).Decode(&own); {
	case err == nil && own.Code != codes.OK && own.Message != "":
		return &own
	case answer.StatusCode == http.StatusUnauthorized:
		return fmt.Errorf("%w: %s answered %s", argocd.ErrUnauthenticated, answer.Request.URL.Host, answer.Status)
	default:
		return fmt.Errorf("%s answered %s, and not as Argo CD's REST API does; check the address, the root path and any proxy",
			answer.Request.URL, answer.Status)
	}
}

// codeOf returns the code of Argo CD's own error, and OK for any other.
func codeOf(err error) codes.Code {
	if own, ok := errors.AsType[*serverError](err); ok {
		return own.Code
	}
	return codes.OK
}

// classify marks the errors that the server gives before it has changed anything. An error of the transport or of a
// proxy is none of them, since the request may have been passed on.
func classify(err error) error {
	code, message := codeOf(err), err.Error()
	var refusal error
	switch {
	case code == codes.Unauthenticated:
		refusal = argocd.ErrUnauthenticated
	case code == codes.NotFound:
		return argocd.ErrNotFound
	case code == codes.PermissionDenied && argocd.SaysWindowClosed(message):
		refusal = argocd.ErrWindowClosed
	case code == codes.PermissionDenied && message == "permission denied":
		// Without detail it is about reading the Application, and may be a passing Kubernetes error.
		refusal = argocd.ErrUnavailable
	case code == codes.PermissionDenied && strings.Contains(message, "applications, override,"):
		return fmt.Errorf("%w: this Argo CD requires the action override to sync a revision other than the targetRevision; "+
			"add it to the controller's account in argocd-rbac-cm (%s)", argocd.ErrDenied, message)
	case code == codes.PermissionDenied:
		refusal = argocd.ErrDenied
	case code == codes.FailedPrecondition && strings.Contains(message, "already in progress"):
		refusal = argocd.ErrBusy
	case code == codes.FailedPrecondition && argocd.SaysUnknownRevision(message):
		refusal = argocd.ErrUnknownRevision
	case code == codes.FailedPrecondition && strings.Contains(message, "code = Unavailable"):
		refusal = argocd.ErrUnavailable // The repo server is down.
	case code == codes.FailedPrecondition, code == codes.InvalidArgument:
		refusal = argocd.ErrRejected
	default:
		return err
	}
	return fmt.Errorf("%w: %s", refusal, message)
}
