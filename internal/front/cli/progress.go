package cli

import (
	"slices"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/front/cli/view"
	"syncjob.argoproj.io/syncjob/internal/front/runclient"
)

// frame is how often the live view is looked at again.
const frame = 200 * time.Millisecond

// progress shows runs as they change: redrawn on a terminal, and elsewhere as a log.
type progress struct {
	*plugin
	runs    []runclient.Run
	outages map[int]bool
	since   time.Time
	log     view.Log
	advised map[string]bool
}

func newProgress(shared *plugin, runs []runclient.Run) *progress {
	p := &progress{plugin: shared, runs: slices.Clone(runs), outages: map[int]bool{}, since: time.Now(), advised: map[string]bool{}}
	for _, run := range runs {
		if !run.Finished() {
			p.report(run)
		}
	}
	return p
}

func (p *progress) update(index int, run runclient.Run, outage error) {
	before := len(p.outages)
	if delete(p.outages, index); outage != nil {
		p.outages[index] = true
	}
	switch {
	case before == 0 && len(p.outages) > 0:
		p.commentary().Printf("Cannot read the run, and trying again: %v", outage)
	case before > 0 && len(p.outages) == 0:
		p.commentary().Printf("Reading the run again.")
	}
	p.runs[index] = run
	p.report(run)
}

func (p *progress) refresh() {
	for _, run := range p.runs {
		if view.Unseen(run) { // That becomes news by lasting.
			p.report(run)
		}
	}
	if p.commentary().Live() {
		p.commentary().Draw(view.Live(p.runs, time.Since(p.since), time.Now()))
	}
}

func (p *progress) report(run runclient.Run) {
	if !p.commentary().Live() {
		p.commentary().Print(p.log.Changes(run, time.Since(p.since), time.Now())...)
	}
	if (view.Unseen(run) && time.Since(p.since) >= view.PickupGrace) || run.Status().Reason == v1alpha1.ReasonAdmissionPoliciesMissing {
		p.advise("To check the installation: " + p.hint("doctor"))
	}
	if run.Finished() {
		return
	}
	// A line of its own stays, and is not cut at the terminal's edge.
	for _, url := range view.PullRequests(run) {
		p.advise("Pull request: " + url)
	}
	if run.Sequence != nil {
		for _, step := range run.Sequence.Status.Steps {
			if step.Reason == v1alpha1.ReasonWaitingForApproval {
				p.advise("To approve: " + p.hint("approve", run.Name(), "--step", string(step.Name)))
			}
		}
	}
}

func (p *progress) advise(text string) {
	if !p.advised[text] {
		p.advised[text] = true
		p.commentary().Printf("%s", text)
	}
}
