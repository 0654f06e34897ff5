package ui

import (
	"slices"

	"k8s.io/utils/ptr"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/sequence"
	"syncjob.argoproj.io/syncjob/internal/front/cli/changes"
)

// detail is all that a run's own page shows. Its parts are of one version, so they cannot disagree.
type detail struct {
	Run       row                     `json:"run"`
	History   []v1alpha1.HistoryEntry `json:"history,omitempty"`
	Sync      *syncDetail             `json:"sync,omitempty"`
	Sequence  *sequenceDetail         `json:"sequence,omitempty"`
	WriteBack *writeBackDetail        `json:"writeBack,omitempty"`
}

// intention is what a write-back asks for, in words.
type intention struct {
	Changes          []string `json:"changes"`
	Delivery         string   `json:"delivery"`
	AllowBranchMoved bool     `json:"allowBranchMoved,omitempty"`
}

type writeBackDetail struct {
	intention
	Files       []string                    `json:"files,omitempty"`
	PullRequest *v1alpha1.PullRequestStatus `json:"pullRequest,omitempty"`
	Timeout     *v1alpha1.Duration          `json:"timeout,omitempty"`
}

type syncDetail struct {
	Parameters v1alpha1.SyncParameters      `json:"parameters"`
	Timeout    *v1alpha1.Duration           `json:"timeout,omitempty"`
	Attempts   int32                        `json:"attempts,omitempty"`
	Health     *v1alpha1.HealthRecord       `json:"health,omitempty"`
	Resources  []v1alpha1.ResourceResult    `json:"resources,omitempty"`
	Unhealthy  []v1alpha1.UnhealthyResource `json:"unhealthy,omitempty"`
	Totals     *v1alpha1.ResourceTotals     `json:"totals,omitempty"`
	Observed   *v1alpha1.ObservedSync       `json:"observed,omitempty"`
}

type sequenceDetail struct {
	Steps     []stepDetail           `json:"steps"`
	Pins      []v1alpha1.Pin         `json:"pins,omitempty"`
	Digest    string                 `json:"digest,omitempty"`
	Current   v1alpha1.Name          `json:"current,omitempty"`
	OnFailure v1alpha1.FailurePolicy `json:"onFailure,omitempty"`
	RetryOf   string                 `json:"retryOf,omitempty"`
}

// stepDetail joins what a step is to do with how far it is.
type stepDetail struct {
	v1alpha1.StepStatus
	// DependsOn has the default filled in.
	DependsOn []v1alpha1.Name `json:"dependsOn,omitempty"`
	// Required is the number of approvals that the step needs; 0 without a gate.
	Required int32 `json:"required,omitempty"`
	// Approvers are all who have approved, whether or not that counts.
	Approvers   []string        `json:"approvers,omitempty"`
	SoakSeconds float64         `json:"soakSeconds,omitempty"`
	Verify      []v1alpha1.Name `json:"verify,omitempty"`
	Prune       bool            `json:"prune,omitempty"`
	Force       bool            `json:"force,omitempty"`
	Partial     bool            `json:"partial,omitempty"`
	// Writes is what the step commits before it syncs.
	Writes *intention `json:"writes,omitempty"`
	// Children names the runs that each Application has, or would have.
	Children map[string]children `json:"children"`
}

type children struct {
	Sync     string `json:"sync"`
	Rollback string `json:"rollback,omitempty"`
}

func detailOf(r *storedRun) detail {
	if run := r.sync; run != nil {
		return detail{Run: r.row, History: run.Status.History, Sync: &syncDetail{
			Parameters: run.Spec.SyncParameters, Timeout: run.Spec.Timeout, Observed: run.Spec.Observed,
			Attempts: run.Status.Attempts, Health: run.Status.Health, Resources: run.Status.Resources, Totals: run.Status.ResourceTotals,
			Unhealthy: run.Status.UnhealthyResources,
		}}
	}
	if run := r.writeBack; run != nil {
		return detail{Run: r.row, History: run.Status.History, WriteBack: &writeBackDetail{
			intention: intention{Changes: changes.OfRun(&run.Spec), Delivery: changes.Delivery(run.Spec.Delivery)},
			Files:     run.Status.Files, PullRequest: run.Status.PullRequest, Timeout: run.Spec.Timeout,
		}}
	}
	run, definition := r.sequence, sequence.DefinitionOf(r.sequence)
	d := &sequenceDetail{
		Steps: []stepDetail{}, Pins: run.Status.Pins, Digest: run.Status.Digest, Current: run.Status.CurrentStep,
		OnFailure: definition.OnFailure, RetryOf: run.Spec.RetryOf,
	}
	for i := range definition.Steps {
		d.Steps = append(d.Steps, stepOf(run, definition, i))
	}
	return detail{Run: r.row, History: run.Status.History, Sequence: d}
}

func stepOf(run *v1alpha1.ApplicationSyncSequence, definition sequence.Definition, index int) stepDetail {
	spec, sync := definition.Steps[index], definition.SyncOf(index)
	step := stepDetail{
		StepStatus: statusOf(run, spec), DependsOn: definition.After(index), Children: map[string]children{},
		Prune: ptr.Deref(sync.Prune, false), Force: ptr.Deref(sync.Force, false), Partial: len(sync.Resources) > 0,
	}
	for _, app := range step.Applications {
		names := children{Sync: sequence.SyncName(run, &app)}
		if app.Rollback != "" {
			names.Rollback = sequence.ChildName(run, v1alpha1.RoleRollback, app.Name)
		}
		step.Children[app.Name] = names
	}
	if !definition.DryRun() { // A dry run skips the gates and the write-back, which must not look passed.
		step.addGates(spec, run)
		if template := spec.WriteBack; template != nil {
			step.Writes = &intention{changes.Of(template.Changes), changes.Delivery(template.Delivery), template.AllowBranchMoved}
		}
	}
	return step
}

func (s *stepDetail) addGates(spec v1alpha1.Step, run *v1alpha1.ApplicationSyncSequence) {
	if spec.Approval != nil {
		s.Required = max(spec.Approval.Required, 1)
	}
	for _, approval := range run.Spec.Approvals {
		// A step that has yet to open counts only those of the present digest.
		void := s.Phase == v1alpha1.StepPending && approval.Digest != run.Status.Digest
		if approval.Step == spec.Name && !void && !slices.Contains(s.Approvers, approval.Approver.Username) {
			s.Approvers = append(s.Approvers, approval.Approver.Username)
		}
	}
	s.SoakSeconds = spec.Soak.Or(0).Seconds()
	for _, check := range spec.Verify {
		s.Verify = append(s.Verify, check.Name)
	}
}

// statusOf stands in for a step's status until the preflight has passed, which it may never do.
func statusOf(run *v1alpha1.ApplicationSyncSequence, spec v1alpha1.Step) v1alpha1.StepStatus {
	for _, status := range run.Status.Steps {
		if status.Name == spec.Name {
			return status
		}
	}
	status := v1alpha1.StepStatus{Name: spec.Name, Phase: v1alpha1.StepPending}
	if run.Status.Phase.Finished() {
		status.Phase = v1alpha1.StepSkipped
	}
	for _, app := range spec.Applications {
		status.Applications = append(status.Applications, v1alpha1.ApplicationResult{Name: app})
	}
	return status
}
