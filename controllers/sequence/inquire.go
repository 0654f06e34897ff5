package sequence

import (
	"context"
	"fmt"

	"syncjob.argoproj.io/syncjob/controllers/internal/control"
	"syncjob.argoproj.io/syncjob/internal/adapter/argocd/presence"
	"syncjob.argoproj.io/syncjob/internal/decide/sequence"
)

func (r *Reconciler) inquire(ctx context.Context, inquiries []sequence.Inquiry) error {
	return control.Each(inquiries, func(inquiry sequence.Inquiry) error {
		if err := presence.Inquire(ctx, r.Executor, inquiry.App, inquiry.Request); err != nil {
			return fmt.Errorf("asking whether the resources of Application %s exist: %w", inquiry.App.Name, err)
		}
		return nil
	})
}
