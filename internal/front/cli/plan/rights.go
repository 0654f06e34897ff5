package plan

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"syncjob.argoproj.io/syncjob/internal/decide/access"
	"syncjob.argoproj.io/syncjob/internal/decide/sequence"
	"syncjob.argoproj.io/syncjob/internal/front/runclient"
)

// MakeChecked is Make with the rights of the caller, who must be the sequence's requester.
func MakeChecked(ctx context.Context, client *runclient.Client, run *sequence.Sequence, facts Facts, now time.Time) (Plan, error) {
	facts.rights = &access.Rights{}
	for {
		plan, questions := Make(run, facts, now), facts.rights.Open()
		if len(questions) == 0 {
			return plan, nil
		}
		answers := make([]bool, len(questions))
		asking, ctx := errgroup.WithContext(ctx)
		asking.SetLimit(readsAtOnce)
		for i, question := range questions {
			// A user can ask only about themselves. The one other question is whether a check's account is too powerful.
			if question.User.Username == run.Spec.RequestedBy.Username {
				asking.Go(func() (err error) {
					answers[i], err = client.May(ctx, run.Namespace, question.Permission)
					return err
				})
			}
		}
		if err := asking.Wait(); err != nil {
			return Plan{}, fmt.Errorf("checking your rights: %w", err)
		}
		for i, question := range questions {
			facts.rights.Answer(question, answers[i])
		}
	}
}
