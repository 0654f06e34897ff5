package runclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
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

type patch struct {
	Metadata preconditions `json:"metadata"`
	Spec     specPatch     `json:"spec"`
}

type preconditions struct {
	UID             types.UID `json:"uid,omitempty"`
	ResourceVersion string    `json:"resourceVersion,omitempty"`
}

type specPatch struct {
	Cancel    bool                `json:"cancel,omitempty"`
	Suspend   *bool               `json:"suspend,omitempty"`
	Approvals []v1alpha1.Approval `json:"approvals,omitempty"`
}

// Cancel asks for a run to be stopped, and does not wait.
func (c *Client) Cancel(ctx context.Context, run Ref) error {
	return c.patch(ctx, run, "", specPatch{Cancel: true})
}

// Suspend suspends a run, or resumes it.
func (c *Client) Suspend(ctx context.Context, run Ref, suspend bool) error {
	return c.patch(ctx, run, "", specPatch{Suspend: &suspend})
}

// Approve adds the caller's approval of a step. digest is the status.digest that they were shown.
func (c *Client) Approve(ctx context.Context, run Ref, step v1alpha1.Name, digest string) error {
	approver, err := c.WhoAmI(ctx)
	if err != nil {
		return err
	}
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		sequence, err := c.Sequences(run.Namespace).Get(ctx, run.Name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		switch status := sequence.Status; {
		case status.Phase.Finished():
			return fmt.Errorf("sequence %s has ended: %s (%s). %s", run.Name, status.Phase, status.Reason, status.Message)
		case status.Digest == "":
			return fmt.Errorf("sequence %s has not resolved its revisions yet, so there is nothing to approve", run.Name)
		case status.Digest != digest:
			return fmt.Errorf("sequence %s has the digest %s, not the one that you saw: its revisions or Applications have changed, so look at it again", run.Name, status.Digest)
		case slices.ContainsFunc(sequence.Spec.Approvals, func(a v1alpha1.Approval) bool {
			return a.Step == step && a.Digest == digest && a.Approver.Username == approver.Username && len(a.Approver.Groups) >= len(approver.Groups)
		}):
			return ErrAlreadyApproved
		}
		approvals := append(sequence.Spec.Approvals, v1alpha1.Approval{Step: step, Approver: *approver, Digest: digest}) //nolint:gocritic // The sequence is not used again.
		return c.patch(ctx, run, sequence.ResourceVersion, specPatch{Approvals: approvals})
	})
}

func (c *Client) patch(ctx context.Context, run Ref, version string, spec specPatch) error {
	data, err := json.Marshal(patch{preconditions{run.UID, version}, spec})
	if err != nil {
		return err
	}
	switch run.Kind {
	case v1alpha1.SyncKind:
		_, err = c.Syncs(run.Namespace).Patch(ctx, run.Name, types.MergePatchType, data, metav1.PatchOptions{})
	case v1alpha1.SequenceKind:
		_, err = c.Sequences(run.Namespace).Patch(ctx, run.Name, types.MergePatchType, data, metav1.PatchOptions{})
	case v1alpha1.WriteBackKind:
		_, err = c.WriteBacks(run.Namespace).Patch(ctx, run.Name, types.MergePatchType, data, metav1.PatchOptions{})
	default:
		err = fmt.Errorf("%q is no kind of run", run.Kind)
	}
	return explain(err)
}
