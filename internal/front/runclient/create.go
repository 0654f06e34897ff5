package runclient

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Create creates a run and returns it as stored. The caller sets spec.requestedBy.
func (c *Client) Create(ctx context.Context, run Run) (Run, error) { return c.create(ctx, run, nil) }

// Validate returns what Create would, and stores nothing.
func (c *Client) Validate(ctx context.Context, run Run) (Run, error) {
	return c.create(ctx, run, []string{metav1.DryRunAll})
}

func (c *Client) create(ctx context.Context, run Run, dryRun []string) (created Run, err error) {
	// An older CRD must refuse a field that it does not know, and not run the sync without it.
	options := metav1.CreateOptions{DryRun: dryRun, FieldValidation: metav1.FieldValidationStrict}
	switch {
	case run.Sync != nil:
		created.Sync, err = c.Syncs(run.Sync.Namespace).Create(ctx, run.Sync, options)
	case run.WriteBack != nil:
		created.WriteBack, err = c.WriteBacks(run.WriteBack.Namespace).Create(ctx, run.WriteBack, options)
	default:
		created.Sequence, err = c.Sequences(run.Sequence.Namespace).Create(ctx, run.Sequence, options)
	}
	return created, explain(err)
}
