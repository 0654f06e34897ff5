// Package api is the executor that calls the Argo CD API server. It needs no Kubernetes access to Applications.
package api

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"connectrpc.com/connect"
	"github.com/argoproj/argo-cd/v2/pkg/apiclient/application"
	argov1 "github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"syncjob.argoproj.io/syncjob/internal/argocd"
)

// pollInterval is how often the server is asked what it does not reliably push: Applications and sync windows.
const pollInterval = 3 * time.Second

// Executor implements argocd.Executor.
type Executor struct {
	client  *client
	leading func() error
	shared  argocd.SharedWatch
}

// New checks the options and returns an executor; it does not connect. Sync and Terminate take no precondition, so
// leading is asked just before each, and must return an error unless this process still holds the lease.
func New(options Options, leading func() error) (*Executor, error) {
	client, err := newClient(options)
	if err != nil {
		return nil, err
	}
	return &Executor{client: client, leading: leading}, nil
}

// Traits implements argocd.Executor.
func (e *Executor) Traits() argocd.Traits {
	return argocd.Traits{StartLimit: 2 * e.client.timeout, Poll: pollInterval}
}

func query(key types.NamespacedName) *application.ApplicationQuery {
	return &application.ApplicationQuery{Name: &key.Name, AppNamespace: &key.Namespace}
}

// Get implements argocd.Executor.
func (e *Executor) Get(ctx context.Context, key types.NamespacedName, project string) (*argocd.Application, error) {
	message, err := call[applicationMessage](ctx, e.client, "Get", query(key))
	if connect.CodeOf(err) == connect.CodePermissionDenied && connect.IsWireError(err) {
		return nil, e.explainDenial(ctx, key, project)
	}
	if err != nil {
		return nil, classify(err)
	}
	return message.application()
}

// explainDenial tells apart what Get answers with one error: no such Application, no right to it, and a failed read.
func (e *Executor) explainDenial(ctx context.Context, key types.NamespacedName, project string) error {
	visible, err := call[argov1.ApplicationList](ctx, e.client, "List", query(key))
	if err != nil {
		return classify(err)
	}
	if len(visible.Items) > 0 {
		return fmt.Errorf("%w: Argo CD lists the Application but could not read it", argocd.ErrUnavailable)
	}
	if project == "" {
		return fmt.Errorf("%w, or the controller's Argo CD token may not get it", argocd.ErrNotFound)
	}
	inProject := query(key)
	inProject.Projects = []string{project}
	if _, err = call[applicationMessage](ctx, e.client, "Get", inProject); err == nil {
		return argocd.ErrStale
	}
	return classify(err)
}

// Select implements argocd.Executor.
func (e *Executor) Select(ctx context.Context, namespace string, selector labels.Selector) ([]string, error) {
	list, err := call[argov1.ApplicationList](ctx, e.client, "List", &application.ApplicationQuery{AppNamespace: &namespace, Selector: new(selector.String())})
	if err != nil {
		return nil, classify(err)
	}
	var names []string
	for i := range list.Items {
		names = append(names, list.Items[i].Name)
	}
	return names, nil
}

// Window implements argocd.Executor.
func (e *Executor) Window(ctx context.Context, app *argocd.Application) (argocd.Window, error) {
	windows, err := call[application.ApplicationSyncWindowsResponse](ctx, e.client, "GetApplicationSyncWindows",
		&application.ApplicationSyncWindowsQuery{Name: &app.Name, AppNamespace: &app.Namespace, Project: &app.Project})
	verdict := argocd.Window{Cause: "no allow window is active", RecheckAt: time.Now().Add(pollInterval)}
	switch {
	case err != nil && argocd.SaysWindowClosed(err.Error()):
		verdict.Cause = serverMessage(err)
		return verdict, nil
	case err != nil:
		return argocd.Window{}, classify(err)
	}
	// The server answers for a manual sync. What it would say to auto-sync follows from the windows that it lists.
	verdict.Open = windows.GetCanSync()
	allows := func(window *application.ApplicationSyncWindow) bool { return window.GetKind() == "allow" }
	blocked := slices.ContainsFunc(windows.AssignedWindows, allows) && !slices.ContainsFunc(windows.ActiveWindows, allows)
	for _, active := range windows.ActiveWindows {
		if active.GetKind() == "deny" && active.GetManualSync() == verdict.Open {
			blocked, verdict.Cause = true, fmt.Sprintf("the deny window %q for %s is active", active.GetSchedule(), active.GetDuration())
		}
	}
	if verdict.Open && !blocked {
		return argocd.Window{Open: true}, nil
	}
	verdict.ManualOnly = verdict.Open
	return verdict, nil
}

// Start implements argocd.Executor.
func (e *Executor) Start(ctx context.Context, app *argocd.Application, request argocd.Request) (*argocd.Application, error) {
	if err := e.leading(); err != nil {
		return nil, fmt.Errorf("%w: %w", argocd.ErrUnavailable, err)
	}
	message, err := call[applicationMessage](ctx, e.client, "Sync", syncRequest(app, request))
	if err != nil {
		return nil, classify(err)
	}
	return message.application()
}

// Terminate implements argocd.Executor.
func (e *Executor) Terminate(ctx context.Context, app *argocd.Application) error {
	if app.State == nil {
		return nil // The server refuses until Argo CD has picked the operation up.
	}
	if err := e.leading(); err != nil {
		return fmt.Errorf("%w: %w", argocd.ErrUnavailable, err)
	}
	_, err := call[application.OperationTerminateResponse](ctx, e.client, "TerminateOperation",
		&application.OperationTerminateRequest{Name: &app.Name, AppNamespace: &app.Namespace, Project: &app.Project})
	switch {
	case err == nil:
		return nil
	case strings.Contains(err.Error(), "No operation is in progress"), strings.Contains(err.Error(), "Too many conflicts"):
		return argocd.ErrStale
	default:
		return classify(err)
	}
}

// Refresh implements argocd.Executor.
func (e *Executor) Refresh(ctx context.Context, app *argocd.Application) error {
	// The call blocks until the refresh is done, which can take minutes. It is enough that the request has landed.
	waitCtx, cancel := context.WithTimeout(ctx, pollInterval)
	defer cancel()
	refresh := query(app.NamespacedName)
	refresh.Refresh = new(app.NextRefresh())
	_, err := call[applicationMessage](waitCtx, e.client, "Get", refresh)
	if err == nil {
		return nil
	}
	if now, getErr := e.Get(ctx, app.NamespacedName, app.Project); getErr == nil && now.RefreshPending {
		return nil
	}
	return classify(err)
}

// classify marks the errors that the server gives before it has changed anything.
func classify(err error) error {
	code, message := connect.CodeOf(err), serverMessage(err)
	var refusal error
	switch {
	case argocd.Refused(err):
		if wrapper := new(connect.Error); errors.As(err, &wrapper) {
			return wrapper.Unwrap()
		}
		return err
	case code == connect.CodeUnauthenticated:
		refusal = argocd.ErrUnauthenticated
	case !connect.IsWireError(err):
		return err // The transport failed, or a proxy answered, perhaps after passing the request on.
	case code == connect.CodeNotFound:
		return argocd.ErrNotFound
	case code == connect.CodePermissionDenied && argocd.SaysWindowClosed(message):
		refusal = argocd.ErrWindowClosed
	case code == connect.CodePermissionDenied && message == "permission denied":
		// Without detail it is about reading the Application, and may be a passing Kubernetes error.
		refusal = argocd.ErrUnavailable
	case code == connect.CodePermissionDenied:
		refusal = argocd.ErrDenied
	case code == connect.CodeFailedPrecondition && strings.Contains(message, "already in progress"):
		refusal = argocd.ErrBusy
	case code == connect.CodeFailedPrecondition && argocd.SaysUnknownRevision(message):
		refusal = argocd.ErrUnknownRevision
	case code == connect.CodeFailedPrecondition && strings.Contains(message, "code = Unavailable"):
		refusal = argocd.ErrUnavailable // The repo server is down.
	case code == connect.CodeFailedPrecondition, code == connect.CodeInvalidArgument:
		refusal = argocd.ErrRejected
	default:
		return err
	}
	return fmt.Errorf("%w: %s", refusal, message)
}

func serverMessage(err error) string {
	if wrapper := new(connect.Error); errors.As(err, &wrapper) {
		return wrapper.Message()
	}
	return err.Error()
}
