package runclient

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/sequence"
)

// Ref names a run.
type Ref struct {
	Kind string
	types.NamespacedName
	// UID keeps a change from reaching a later run of the same name.
	UID types.UID
}

// ErrAlreadyApproved means that the caller has approved the step for the same digest before.
var ErrAlreadyApproved = errors.New("you have already approved this step")

// Create creates a run and returns it as stored. The caller sets spec.requestedBy.
func (c *Client) Create(ctx context.Context, run Run) (Run, error) { return c.create(ctx, run) }

// Validate returns the error that Create would, and stores nothing.
func (c *Client) Validate(ctx context.Context, run Run) error {
	_, err := c.create(ctx, run, metav1.DryRunAll)
	return err
}

func (c *Client) create(ctx context.Context, run Run, dryRun ...string) (Run, error) {
	// An older CRD must refuse a field that it does not know, and not run the sync without it.
	options := &metav1.CreateOptions{DryRun: dryRun, FieldValidation: metav1.FieldValidationStrict}
	answer, err := c.do(ctx, c.request(http.MethodPost, run.Kind(), run.Object().GetNamespace(), options).Body(run.Object()), run.Kind())
	return RunOf(answer), err
}

// Cancel asks for a run to be stopped, and does not wait.
func (c *Client) Cancel(ctx context.Context, run Ref) error {
	return c.patch(ctx, run, "", "cancel", true)
}

// Suspend suspends a run, or resumes it.
func (c *Client) Suspend(ctx context.Context, run Ref, suspend bool) error {
	return c.patch(ctx, run, "", "suspend", suspend)
}

// CheckApprovable refuses a sequence that has ended, or that has no digest to approve yet.
func CheckApprovable(run *v1alpha1.ApplicationSyncSequence) error {
	switch status := &run.Status; {
	case status.Phase.Finished():
		return fmt.Errorf("sequence %s has ended: %s (%s). %s", run.Name, status.Phase, status.Reason, status.Message)
	case status.Digest == "":
		return fmt.Errorf("sequence %s has not resolved its revisions yet, so there is nothing to approve; it is %s (%s)", run.Name, status.Phase, status.Reason)
	default:
		return nil
	}
}

// CheckResolved refuses a step that does not know yet what it would write to Git.
func CheckResolved(run *v1alpha1.ApplicationSyncSequence, step v1alpha1.Name) error {
	if sequence.AwaitsValues(run, step) {
		return fmt.Errorf("step %s of sequence %s looks up the values that it will write when it is reached; approve it once it asks", step, run.Name)
	}
	return nil
}

// Approve adds the caller's approval of a step. digest is the status.digest that they were shown.
func (c *Client) Approve(ctx context.Context, run Ref, step v1alpha1.Name, digest string) error {
	approver, err := c.WhoAmI(ctx)
	if err != nil {
		return err
	}
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		current, err := c.Get(ctx, v1alpha1.SequenceKind, run.Namespace, run.Name)
		if err != nil {
			return err
		}
		stored := current.Sequence
		switch err := cmp.Or(CheckApprovable(stored), CheckResolved(stored, step)); {
		case err != nil:
			return err
		case stored.Status.Digest != digest:
			return fmt.Errorf("sequence %s has the digest %s, not the one that you saw: its revisions, Applications or manifests have changed, so look at it again", run.Name, stored.Status.Digest)
		case slices.ContainsFunc(stored.Spec.Approvals, func(a v1alpha1.Approval) bool {
			return a.Step == step && a.Digest == digest && a.Approver.Username == approver.Username && len(a.Approver.Groups) >= len(approver.Groups)
		}):
			return ErrAlreadyApproved
		}
		return c.patch(ctx, run, stored.ResourceVersion, "approvals", append(stored.Spec.Approvals, v1alpha1.Approval{Step: step, Approver: *approver, Digest: digest}))
	})
}

// patch sets one field of a run's spec. The UID and the version are preconditions, unless they are empty.
func (c *Client) patch(ctx context.Context, run Ref, version, field string, value any) error {
	type preconditions struct {
		UID             types.UID `json:"uid,omitempty"`
		ResourceVersion string    `json:"resourceVersion,omitempty"`
	}
	data, err := json.Marshal(map[string]any{"metadata": preconditions{run.UID, version}, "spec": map[string]any{field: value}})
	if err != nil {
		return err
	}
	request := c.request(http.MethodPatch, run.Kind, run.Namespace, &metav1.PatchOptions{}).Name(run.Name)
	_, err = c.do(ctx, request.SetHeader("Content-Type", string(types.MergePatchType)).Body(data), run.Kind)
	return err
}
