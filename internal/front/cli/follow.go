package cli

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/sequence"
	"syncjob.argoproj.io/syncjob/internal/front/cli/screen"
	"syncjob.argoproj.io/syncjob/internal/front/cli/view"
	"syncjob.argoproj.io/syncjob/internal/front/runclient"
)

const (
	// stopTimeout is how long --cancel-on-interrupt waits for the runs to stop.
	stopTimeout = 30 * time.Second
	// childrenShown is for how many of a sequence's unsuccessful children the results are printed.
	childrenShown = 10
)

type followFlags struct {
	limit             time.Duration
	cancelOnInterrupt bool
	// asList is true unless the command line names exactly one run or Application.
	asList bool
	// collected, if set, gets the runs in place of the output. A command that makes them in stages prints them all at its end.
	collected *[]runclient.Run
}

func (p *plugin) report(f *followFlags, runs []runclient.Run) error {
	if f.collected == nil {
		return p.printRuns(runs, f.asList)
	}
	*f.collected = append(*f.collected, runs...)
	return nil
}

func (p *plugin) bindFollow(cmd *cobra.Command, f *followFlags) {
	limit := func(text string) (_ time.Duration, err error) {
		p.requestLimit, err = parseLimit(text)
		return p.requestLimit, err
	}
	cmd.Flags().Var(into("duration", &f.limit, limit), "wait-timeout", "Stop waiting after this long, with exit code 5. The run goes on")
	cmd.Flags().BoolVar(&f.cancelOnInterrupt, "cancel-on-interrupt", false, "Cancel the run on Ctrl-C or SIGTERM, instead of leaving it going")
	p.bindOutput(cmd, formatName)
}

// follow shows the runs until all have ended, and returns their exit code.
func (p *plugin) follow(ctx context.Context, f *followFlags, runs []runclient.Run) error {
	waiting := ctx
	if f.limit > 0 {
		var cancel context.CancelFunc
		waiting, cancel = context.WithTimeout(ctx, f.limit)
		defer cancel()
	}
	runs, errs := p.watch(waiting, runs)

	var codes []ExitCode
	var going []runclient.Run
	for i, run := range runs {
		codes = append(codes, exitCodeOf(run))
		switch err := errs[i]; {
		case err == nil:
			p.commentary().Print(view.Result(run, p.failedChildren(ctx, run))...)
		case errors.Is(err, runclient.ErrVanished):
			p.err.Printf("The result of %s is unknown: %v. It was last seen %s (%s).", run.Name(), err, run.Status().Phase, run.Status().Reason)
		case waiting.Err() == nil:
			p.err.Printf("The result of %s is unknown: %v", run.Name(), err)
			fallthrough
		default:
			going = append(going, run)
		}
	}
	if len(going) > 0 && ctx.Err() != nil {
		return p.interrupted(ctx, f, runs)
	}
	if len(going) > 0 && waiting.Err() != nil {
		p.err.Printf("Stopped waiting after %s.", f.limit)
	}
	p.sayGoingOn(going)
	if err := p.report(f, runs); err != nil {
		return err
	}
	return worst(codes...).orNil()
}

// watch shows progress until each run has ended or has an error, and returns their last states.
func (p *plugin) watch(ctx context.Context, runs []runclient.Run) ([]runclient.Run, []error) {
	type change struct {
		index  int
		run    runclient.Run
		outage error
	}
	last, errs, changes := slices.Clone(runs), make([]error, len(runs)), make(chan change)
	var followers sync.WaitGroup
	for i, run := range runs {
		followers.Go(func() {
			last[i], errs[i] = p.client.Follow(ctx, run, func(run runclient.Run, outage error) { changes <- change{i, run, outage} })
		})
	}
	go func() {
		followers.Wait()
		close(changes)
	}()

	display := newProgress(p, runs)
	tick := time.NewTicker(frame)
	defer tick.Stop()
	for {
		select {
		case c, open := <-changes:
			if !open {
				p.commentary().Print()
				return last, errs
			}
			display.update(c.index, c.run, c.outage)
		case <-tick.C:
			display.refresh()
		}
	}
}

// failedChildren returns those of a sequence's unsuccessful children that can still be read.
func (p *plugin) failedChildren(ctx context.Context, run runclient.Run) (children []runclient.Run) {
	if run.Sequence == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	type ref struct{ kind, name string }
	var refs []ref
	for _, step := range run.Sequence.Status.Steps {
		for _, written := range view.WriteBacksOf(step) {
			if view.Unsuccessful(written.Phase) {
				refs = append(refs, ref{v1alpha1.WriteBackKind, written.Name})
			}
		}
		for _, entry := range step.Applications {
			if view.Unsuccessful(entry.Phase) {
				refs = append(refs, ref{v1alpha1.SyncKind, sequence.SyncName(run.Sequence, &entry)})
			}
			if entry.Rollback == v1alpha1.RollbackOfAppFailed {
				refs = append(refs, ref{v1alpha1.SyncKind, sequence.ChildName(run.Sequence, v1alpha1.RoleRollback, entry.Name)})
			}
		}
	}
	for _, r := range refs[:min(len(refs), childrenShown)] {
		if child, err := p.client.Get(ctx, r.kind, p.namespace, r.name); err == nil {
			children = append(children, child)
		}
	}
	return children
}

// interrupted leaves the unfinished runs going, or cancels them, and prints all as they were last seen.
func (p *plugin) interrupted(ctx context.Context, f *followFlags, runs []runclient.Run) error {
	if going := slices.DeleteFunc(slices.Clone(runs), runclient.Run.Finished); !f.cancelOnInterrupt {
		p.sayGoingOn(going)
	} else {
		for _, stopped := range p.stop(ctx, going) {
			runs[slices.IndexFunc(runs, func(run runclient.Run) bool { return run.Ref() == stopped.Ref() })] = stopped
		}
	}
	if len(runs) > 0 {
		if err := p.report(f, runs); err != nil {
			return err
		}
	}
	return ExitInterrupted
}

// stop cancels runs, and returns the last states of those that could be.
func (p *plugin) stop(ctx context.Context, runs []runclient.Run) []runclient.Run {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
	defer cancel()
	// All at once, since whoever has sent the signal may soon kill the program.
	refusals := make([]error, len(runs))
	var requests sync.WaitGroup
	for i, run := range runs {
		requests.Go(func() { refusals[i] = p.client.Cancel(ctx, run.Ref()) })
	}
	requests.Wait()

	var stopping, going []runclient.Run
	for i, run := range runs {
		if refusals[i] != nil {
			p.err.Printf("error: cancelling %s: %v", run.Name(), refusals[i])
			going = append(going, run)
		} else {
			p.err.Printf("Interrupted: cancelling %s.", run.Name())
			stopping = append(stopping, run)
		}
	}
	p.sayGoingOn(going)
	stopping, errs := p.watch(ctx, stopping)
	for i, run := range stopping {
		if errs[i] == nil {
			p.commentary().Print(view.Result(run, nil)...)
		} else {
			p.err.Printf("It was not seen to stop. To find out: %s", p.hint("wait", run.Name()))
		}
	}
	return stopping
}

func (p *plugin) sayGoingOn(runs []runclient.Run) {
	if len(runs) == 0 {
		return
	}
	var names []string
	for _, run := range runs {
		names = append(names, run.Name())
		p.err.Printf("%s goes on. It was last seen %s (%s).", run.Name(), run.Status().Phase, run.Status().Reason)
	}
	p.err.Print(screen.Indent(screen.Table([]screen.Line{
		screen.Row("To follow:", p.hint(append([]string{"wait"}, names...)...)),
		screen.Row("To cancel:", p.hint(append([]string{"cancel"}, names...)...)),
	}))...)
}
