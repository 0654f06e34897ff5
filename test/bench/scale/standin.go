package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

const historyLimit = 10

type fields = map[string]any

var (
	applicationKind = schema.GroupVersionKind{Group: "argoproj.io", Version: "v1alpha1", Kind: "Application"}
	source          = fields{"repoURL": "https://git.example/fleet", "path": ".", "targetRevision": "main"}
)

func commit(n int64) string { return fmt.Sprintf("%040x", n+1) }

// application returns an Application that was last synced the day before, and whose branch has moved since.
func (s *site) application(name string) *unstructured.Unstructured {
	destination, yesterday := fields{"server": sandbox.InCluster, "namespace": name}, time.Now().AddDate(0, 0, -1).UTC().Format(time.RFC3339)
	app := &unstructured.Unstructured{Object: fields{
		"spec": fields{"project": "default", "source": source, "destination": destination},
		"status": fields{
			"health":         fields{"status": "Healthy"},
			"sync":           fields{"status": "OutOfSync", "revision": commit(0), "comparedTo": fields{"source": source, "destination": destination}},
			"resources":      s.resourcesOf(name, func(string) fields { return fields{"status": "Synced"} }),
			"operationState": fields{"phase": "Succeeded", "operation": fields{"sync": fields{}}, "startedAt": yesterday, "finishedAt": yesterday},
		},
	}}
	app.SetGroupVersionKind(applicationKind)
	app.SetNamespace(s.namespace)
	app.SetName(name)
	app.SetLabels(map[string]string{"fleet": "bench"})
	return app
}

func (s *site) resourcesOf(app string, details func(name string) fields) (all []any) {
	for i := range s.perApp {
		name := fmt.Sprintf("%s-part-%02d", app, i)
		resource := details(name)
		resource["group"], resource["version"], resource["kind"], resource["namespace"], resource["name"] = "apps", "v1", "Deployment", app, name
		all = append(all, resource)
	}
	return all
}

// seeApplication answers a new refresh or a run's new operation. It fails on one that breaks a promise.
func (s *site) seeApplication(ctx context.Context, object *unstructured.Unstructured) error {
	now := time.Now()
	data, err := object.MarshalJSON()
	if err != nil {
		return err
	}
	app, err := argocd.ParseApplication(data)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	before := cmp.Or(s.apps[app.Name], &argocd.Application{})
	s.apps[app.Name] = app
	if app.RefreshPending && !before.RefreshPending {
		s.answer(func() error {
			return s.patch(ctx, app.Name, fields{"metadata": fields{"annotations": fields{argocd.RefreshAnnotation: nil}}})
		})
	}
	if app.Requested == nil || app.Requested.Run == "" || before.Requested.MarkedFor(app.Requested.Run) {
		return nil
	}
	seen := s.of(app.Requested.Run)
	if before.Requested != nil || !seen.requested.IsZero() {
		return fmt.Errorf("%s was synced twice, or over another operation", app.Requested.RunName)
	}
	pinned, _, _ := unstructured.NestedString(object.Object, "operation", "sync", "revision")
	history, _, _ := unstructured.NestedSlice(object.Object, "status", "history")
	revision := cmp.Or(pinned, commit(app.NextHistoryID()))
	seen.requested, seen.applied = now, revision
	s.requests[app.Name] = append(s.requests[app.Name], app.Requested.Run)
	s.answer(func() error { return s.operate(ctx, app, revision, history) })
	return nil
}

func (s *site) answer(work func() error) {
	s.syncing.Add(1)
	go func() {
		defer s.syncing.Add(-1)
		s.fail(work())
	}()
}

// operate makes Argo CD's four writes for a sync without hooks: the pickup, the history, the result and the comparison.
func (s *site) operate(ctx context.Context, app *argocd.Application, revision string, history []any) error {
	now := time.Now().UTC().Format(time.RFC3339)
	pickup := fields{"phase": "Running", "startedAt": now, "operation": app.Requested.Raw}
	if err := s.patch(ctx, app.Name, fields{"status": fields{"operationState": pickup}}); err != nil {
		return err
	}
	time.Sleep(s.syncTime)

	history = append(history[max(0, len(history)-historyLimit+1):], fields{
		"id": app.NextHistoryID(), "revision": revision, "source": source, "deployStartedAt": now, "deployedAt": now,
		"initiatedBy": fields{"username": app.Requested.Initiator},
	})
	results := s.resourcesOf(app.Name, func(name string) fields {
		return fields{"status": "Synced", "hookPhase": "Running", "syncPhase": "Sync", "message": "deployment.apps/" + name + " configured"}
	})
	for _, change := range []fields{
		{"status": fields{"history": history}},
		{"operation": nil, "status": fields{"operationState": fields{
			"phase": "Succeeded", "message": "successfully synced (all tasks run)", "finishedAt": now,
			"syncResult": fields{"revision": revision, "source": source, "resources": results},
		}}},
		{"status": fields{"sync": fields{"status": "Synced", "revision": revision}}},
	} {
		if err := s.patch(ctx, app.Name, change); err != nil {
			return err
		}
	}
	return nil
}

func (s *site) patch(ctx context.Context, name string, change fields) error {
	data, err := json.Marshal(change)
	if err != nil {
		return err
	}
	app := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: name}}
	app.SetGroupVersionKind(applicationKind)
	s.ownWrites.Add(1)
	return s.cluster.Client.Patch(ctx, app, client.RawPatch(types.MergePatchType, data))
}

// occupy makes an Application busy with a sync that is no run's, or frees it again.
func (s *site) occupy(ctx context.Context, app string, busy bool) error {
	change := fields{"operation": nil}
	if busy {
		change["operation"] = fields{"initiatedBy": fields{"username": "somebody"}, "sync": fields{}}
	}
	return s.patch(ctx, app, change)
}
