package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"syncjob.argoproj.io/syncjob/internal/front/runclient"
)

// runChange changes one unfinished run, and says what came of it.
type runChange func(ctx context.Context, run runclient.Run) (string, error)

func (p *plugin) cancelCommand() *cobra.Command {
	cmd := p.steerCommand("cancel", "Stop runs, and keep their records", func(runclient.Run) bool { return true },
		func(ctx context.Context, run runclient.Run) (string, error) {
			if run.Finished() {
				return fmt.Sprintf("had already ended: %s", run.Status().Phase), nil
			}
			return "asked to stop", p.client.Cancel(ctx, run.Ref())
		})
	cmd.Long = "Ask runs to stop, and keep their records. What a sync has applied stays, and so does a commit; an open pull request is closed.\nThis does not wait until they have stopped; wait does."
	return cmd
}

func (p *plugin) suspendCommand() *cobra.Command {
	return p.steerCommand("suspend", "Keep runs from starting anything new", func(run runclient.Run) bool { return !run.Spec().Suspend },
		func(ctx context.Context, run runclient.Run) (string, error) {
			if run.Sync != nil && !run.Finished() && run.Sync.Status.Operation != nil {
				return "", fmt.Errorf("its sync has started, and cannot be paused; to stop it: %s", p.hint("cancel", run.Name()))
			}
			if run.WriteBack != nil && !run.Finished() && run.Status().StartedAt != nil {
				return "", fmt.Errorf("it has started, and cannot be paused; to stop it: %s", p.hint("cancel", run.Name()))
			}
			return "suspended", p.suspend(ctx, run, true)
		})
}

func (p *plugin) resumeCommand() *cobra.Command {
	return p.steerCommand("resume", "Let suspended runs go on", func(run runclient.Run) bool { return run.Spec().Suspend },
		func(ctx context.Context, run runclient.Run) (string, error) {
			if !run.Finished() && !run.Spec().Suspend {
				return "was not suspended", nil
			}
			return "resumed", p.suspend(ctx, run, false)
		})
}

func (p *plugin) suspend(ctx context.Context, run runclient.Run, suspend bool) error {
	if run.Finished() {
		return fmt.Errorf("it has ended: %s", run.Status().Phase)
	}
	return p.client.Suspend(ctx, run.Ref(), suspend)
}

// steerCommand changes nothing if a name is wrong, and otherwise as many runs as it can.
func (p *plugin) steerCommand(verb, short string, offered func(runclient.Run) bool, steer runChange) *cobra.Command {
	return &cobra.Command{
		Use:               verb + " RUN...",
		Short:             short,
		Args:              arguments("a run", 1, many),
		ValidArgsFunction: p.completeRuns(func(run runclient.Run) bool { return !run.Finished() && offered(run) }),
		RunE: p.connected(func(ctx context.Context, args []string) error {
			runs, err := p.findAll(ctx, args)
			errs := []error{err}
			for _, run := range runs {
				if result, err := steer(ctx, run); err != nil {
					errs = append(errs, fmt.Errorf("cannot %s %s: %w", verb, run.Name(), err))
				} else {
					p.out.Printf("%s %s", fullName(run.Kind(), run.Name()), result)
				}
			}
			return errors.Join(errs...)
		}),
	}
}
