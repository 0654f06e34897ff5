package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/sequence"
	"syncjob.argoproj.io/syncjob/internal/decide/syncplan"
	"syncjob.argoproj.io/syncjob/internal/front/cli/screen"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// briefApplications is how many Applications of a step a brief tree shows.
const briefApplications = 8

// tree draws a sequence's steps with their write-backs and Applications. If there are many, a brief one has only the
// Applications that have failed or are at work.
func tree(run *sequence.Sequence, brief bool) []screen.Line {
	definition, status := sequence.DefinitionOf(run), &run.Status
	brief = brief && len(status.Steps)+applicationCount(status) > 2*briefApplications
	var rows []screen.Line
	for i, step := range status.Steps {
		branch, trunk := fork(i == len(status.Steps)-1)
		detail := step.Message
		var template *v1alpha1.WriteBackTemplate
		if i < len(definition.Steps) {
			if template = definition.Steps[i].WriteBack; step.Reason == v1alpha1.ReasonWaitingForDependencies {
				detail = outline(definition, i)
			}
		}
		rows = append(rows, screen.Line{screen.Bold.Of(branch + string(step.Name)), phase(step.Phase), plain(step.Reason), plain(detail)})

		if definition.DryRun() { // It commits nothing.
			template = nil
		}
		before, after := writeBackCells(step, template)
		leaves := slices.Concat(before, applicationCells(status, step, brief), after)
		for j, leaf := range leaves {
			twig, _ := fork(j == len(leaves)-1)
			leaf[0].Text = trunk + twig + leaf[0].Text
		}
		rows = append(rows, leaves...)
	}
	return screen.Table(rows)
}

func applicationCells(status *v1alpha1.ApplicationSyncSequenceStatus, step v1alpha1.StepStatus, brief bool) (rows []screen.Line) {
	entries := step.Applications
	if brief {
		entries = noteworthy(step)
	}
	for _, entry := range entries {
		if entry.Phase == "" && step.Phase.Finished() {
			entry.Phase = v1alpha1.StepSkipped
		}
		rows = append(rows, screen.Line{plain(entry.Name), phase(entry.Phase), plain(entry.Reason), plain(entryDetail(status, entry))})
		for _, resource := range entry.UnhealthyResources {
			health, detail := healthCells(resource)
			rows = append(rows, screen.Line{plain(""), health, plain(""), plain(strings.TrimSuffix(syncplan.Describe(resource.ResourceRef)+": "+detail, ": "))})
		}
	}
	if hidden := len(step.Applications) - len(entries); hidden > 0 && len(entries) > 0 {
		rows = append(rows, screen.Linef("%d more", hidden))
	}
	return rows
}

func fork(last bool) (branch, trunk string) {
	if last {
		return "└─ ", "   "
	}
	return "├─ ", "│  "
}

func applicationCount(status *v1alpha1.ApplicationSyncSequenceStatus) (count int) {
	for _, step := range status.Steps {
		count += len(step.Applications)
	}
	return count
}

// noteworthy returns the Applications that have failed, then those at work.
func noteworthy(step v1alpha1.StepStatus) []v1alpha1.ApplicationResult {
	var failed, working []v1alpha1.ApplicationResult
	for _, entry := range step.Applications {
		switch {
		case Unsuccessful(entry.Phase):
			failed = append(failed, entry)
		case entry.Rollback != "", entry.Phase != "" && !entry.Phase.Finished():
			working = append(working, entry)
		}
	}
	all := slices.Concat(failed, working)
	return all[:min(len(all), briefApplications)]
}

// Unsuccessful reports whether a sequence's child was started and has ended without success.
func Unsuccessful(phase v1alpha1.StepPhase) bool {
	return phase.Finished() && phase != v1alpha1.StepSucceeded && phase != v1alpha1.StepSkipped
}

func entryDetail(status *v1alpha1.ApplicationSyncSequenceStatus, entry v1alpha1.ApplicationResult) string {
	var revisions []string
	for _, pin := range pinsOf(status, entry) {
		revisions = append(revisions, pin.label(argocd.Abbreviate(cmp.Or(pin.Revision, pin.Name))))
	}
	switch {
	case entry.Rollback == v1alpha1.RollbackOfAppSkipped, entry.Rollback == v1alpha1.RollbackOfAppUnchanged:
		return fmt.Sprintf("%s, rollback: %s", Some(revisions), entry.Rollback)
	case entry.Rollback != "":
		return fmt.Sprintf("%s, rollback: %s %s", Some(revisions), entry.Rollback, shortRevisions(entry.Previous))
	case entry.Reason == v1alpha1.ReasonUnchanged:
		return fmt.Sprintf("%s, stays at %s", Some(revisions), shortRevisions(entry.Previous))
	default:
		return Some(revisions)
	}
}

// sourcePin is what one source of an Application is synced to.
type sourcePin struct {
	v1alpha1.Pin
	// unwritten is true while the commit that will take the pin's place does not exist.
	unwritten bool
}

func (p sourcePin) label(revision string) string {
	return revision + when(p.unwritten, " + write-back")
}

// pinsOf returns an Application's pins, by source, with the revision of the step's write-back once there is one.
func pinsOf(status *v1alpha1.ApplicationSyncSequenceStatus, entry v1alpha1.ApplicationResult) (pins []sourcePin) {
	for _, n := range entry.Pins {
		if int(n) >= len(status.Pins) {
			continue
		}
		pin := sourcePin{Pin: status.Pins[n]}
		if written := entry.Written; written != nil && written.Pin == n {
			pin.Revision, pin.unwritten = cmp.Or(string(written.Revision), pin.Revision), written.Revision == ""
		}
		pins = append(pins, pin)
	}
	return pins
}

// outline says what a step waits for and which gates it has.
func outline(definition sequence.Definition, i int) string {
	step, parts := definition.Steps[i], []string{}
	for _, name := range definition.After(i) {
		parts = append(parts, "after "+string(name))
	}
	if step.Approval != nil {
		parts = append(parts, fmt.Sprint("approvals: ", max(step.Approval.Required, 1)))
	}
	if step.WriteBack != nil {
		parts = append(parts, "write-back")
	}
	if step.MaxParallel != nil {
		parts = append(parts, step.MaxParallel.String()+" at once")
	}
	if soak := step.Soak.Or(0); soak > 0 {
		parts = append(parts, "soak "+soak.String())
	}
	for _, check := range step.Verify {
		parts = append(parts, "check "+string(check.Name))
	}
	if step.SkipRollback {
		parts = append(parts, "no rollback")
	}
	return strings.Join(parts, ", ")
}
