package sequence

import (
	"iter"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/syncplan"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// Role is what a child is for.
type Role string

const (
	roleSync      Role = v1alpha1.RoleSync
	roleResolve   Role = v1alpha1.RoleResolve
	roleRollback  Role = v1alpha1.RoleRollback
	roleWriteBack Role = v1alpha1.RoleWriteBack
	roleRevert    Role = v1alpha1.RoleRevert
)

// ChildName is the same whenever a sequence needs that child, so that it cannot be created twice. The subject of
// a sync is its Application, and that of a write-back its step.
func ChildName(sequence *Sequence, role Role, subject string) string {
	readable := sequence.Name + "-" + subject
	if role != roleSync {
		readable = sequence.Name + "-" + string(role) + "-" + subject
	}
	return lifecycle.ReservedName(readable, hash(sequence.UID, role, subject))
}

// SyncName names the run that syncs an Application. One that was withdrawn keeps its name, and the next gets another.
func SyncName(sequence *Sequence, entry *v1alpha1.ApplicationResult) string {
	if entry.Withdrawn == 0 {
		return ChildName(sequence, roleSync, entry.Name)
	}
	return lifecycle.ReservedName(sequence.Name+"-"+entry.Name, hash(sequence.UID, roleSync, entry.Name, entry.Withdrawn))
}

// Owner names the sequence that a run is a child of, or is empty.
func Owner(run metav1.Object) string {
	if owner := metav1.GetControllerOfNoCopy(run); owner != nil && owner.Kind == v1alpha1.SequenceKind && owner.APIVersion == v1alpha1.GroupVersion.String() {
		return owner.Name
	}
	return ""
}

func (a *advance) child(role Role, app string) *v1alpha1.ApplicationSync {
	return a.Children[ChildName(a.sequence, role, app)]
}

func (a *advance) syncOf(entry *v1alpha1.ApplicationResult) *v1alpha1.ApplicationSync {
	return a.Children[SyncName(a.sequence, entry)]
}

func (a *advance) create(role Role, step int, app *argocd.Application, revisions []string, spec v1alpha1.ApplicationSyncSpec) {
	sequence := a.sequence
	spec.Application, spec.Reason, spec.RequestedBy = app.Name, sequence.Spec.Reason, sequence.Spec.RequestedBy
	_, entry := a.find(app.Name)
	spec.Promotion = &v1alpha1.Promotion{ApprovedBy: a.status.Steps[step].ApprovedBy, Override: entry.Override && role != roleRollback}
	if role != roleResolve && !a.DryRun() {
		spec.Promotion.DecidedAt = childDecidedAt(sequence, entry, app.Deployed)
	}
	spec.Origin = &v1alpha1.Origin{
		Sequence: sequence.Name, Step: a.Steps[step].Name, Role: string(role),
		Policy: sequence.Labels[v1alpha1.PolicyLabel], Trigger: v1alpha1.Trigger(sequence.Labels[v1alpha1.TriggerLabel]),
	}
	syncplan.Pin(&spec.SyncParameters, app, revisions)
	child := &v1alpha1.ApplicationSync{ObjectMeta: a.childMeta(role, step, app.Name), Spec: spec}
	switch undone := a.syncOf(entry); {
	case role == roleSync:
		child.Name, child.Spec.Promotion.Fingerprint = SyncName(sequence, entry), entry.Fingerprint
	case role == roleRollback && undone != nil:
		// The step may have lost its approvals since. Those that allowed the sync allow undoing it, from the same source.
		child.Spec.Promotion.ApprovedBy, child.Spec.Promotion.Fingerprint = undone.Spec.Promotion.ApprovedBy, undone.Spec.Promotion.Fingerprint
	}
	// The sync controller would otherwise add it, with a write between the intent and the request.
	child.Finalizers = append(child.Finalizers, v1alpha1.StopSyncFinalizer)
	a.out.Create = append(a.out.Create, child.DeepCopy())
}

func (a *advance) childMeta(role Role, step int, subject string) metav1.ObjectMeta {
	sequence := a.sequence
	meta := metav1.ObjectMeta{
		Namespace: sequence.Namespace,
		Name:      ChildName(sequence, role, subject),
		Labels: map[string]string{
			v1alpha1.SequenceLabel: sequence.Name, v1alpha1.StepLabel: string(a.Steps[step].Name), v1alpha1.RoleLabel: string(role),
		},
		Finalizers: []string{v1alpha1.RecordResultFinalizer},
		OwnerReferences: []metav1.OwnerReference{{
			APIVersion: v1alpha1.GroupVersion.String(), Kind: v1alpha1.SequenceKind, Name: sequence.Name, UID: sequence.UID, Controller: new(true),
		}},
	}
	for _, label := range []string{v1alpha1.PolicyLabel, v1alpha1.TriggerLabel} {
		if value := sequence.Labels[label]; value != "" {
			meta.Labels[label] = value
		}
	}
	return meta
}

// cancel stops a child. One that has started is left to finish unless evenIfStarted is set.
func (a *advance) cancel(child *v1alpha1.ApplicationSync, evenIfStarted bool) {
	if !child.Status.Phase.Finished() && !child.Spec.Cancel && (evenIfStarted || child.Status.Operation == nil) {
		a.out.Cancel = append(a.out.Cancel, child)
	}
}

// inFlight reports whether an Application's sync exists, or is about to, and has not ended.
func inFlight(entry *v1alpha1.ApplicationResult) bool {
	return entry.Phase != "" && !entry.Phase.Finished()
}

func rollingBack(entry *v1alpha1.ApplicationResult) bool {
	return entry.Rollback == v1alpha1.RollbackOfAppPending || entry.Rollback == v1alpha1.RollbackOfAppRunning
}

// Expected names the syncs that the status says exist, or may. Absent from a cache, they must be looked for live.
func Expected(sequence *Sequence) (names []string) {
	for _, app := range resolvers(&sequence.Status) {
		if slices.ContainsFunc(sequence.Status.Pins, func(pin v1alpha1.Pin) bool {
			return pin.Resolver != nil && *pin.Resolver == v1alpha1.Resolver{Application: app, DryRun: true}
		}) {
			names = append(names, ChildName(sequence, roleResolve, app))
		}
	}
	for _, entry := range entries(&sequence.Status) {
		if inFlight(entry) {
			names = append(names, SyncName(sequence, entry))
		}
		if rollingBack(entry) {
			names = append(names, ChildName(sequence, roleRollback, entry.Name))
		}
	}
	return names
}

// entries yields each Application with the index of its step.
func entries(status *v1alpha1.ApplicationSyncSequenceStatus) iter.Seq2[int, *v1alpha1.ApplicationResult] {
	return func(yield func(int, *v1alpha1.ApplicationResult) bool) {
		for i := range status.Steps {
			for j := range status.Steps[i].Applications {
				if !yield(i, &status.Steps[i].Applications[j]) {
					return
				}
			}
		}
	}
}

func namesOf(step *v1alpha1.StepStatus) (names []string) {
	for _, entry := range step.Applications {
		names = append(names, entry.Name)
	}
	return names
}

func (a *advance) find(app string) (int, *v1alpha1.ApplicationResult) {
	for step, entry := range entries(a.status) {
		if entry.Name == app {
			return step, entry
		}
	}
	return 0, nil
}

// Find returns an Application's step and result in a sequence, or nil.
func Find(sequence *Sequence, app string) (*v1alpha1.StepStatus, *v1alpha1.ApplicationResult) {
	for step, entry := range entries(&sequence.Status) {
		if entry.Name == app {
			return &sequence.Status.Steps[step], entry
		}
	}
	return nil, nil
}

// Launched names the claimed Applications whose runs are among the children. Needs has them, but nothing is left to read.
func Launched(sequence *Sequence, children map[string]*v1alpha1.ApplicationSync) map[string]bool {
	launched := map[string]bool{}
	for _, entry := range entries(&sequence.Status) {
		if entry.Phase == v1alpha1.StepPending && children[SyncName(sequence, entry)] != nil {
			launched[entry.Name] = true
		}
	}
	return launched
}

// Needs names the Applications to read live for a sequence that has passed its preflight: those that it acts on next,
// and those that a gate watches.
func Needs(sequence *Sequence) (acting, watched []string) {
	status := &sequence.Status
	if status.StartedAt != nil && status.Digest == "" {
		return resolvers(status), nil
	}
	for i, entry := range entries(status) {
		switch step := &status.Steps[i]; {
		case entry.Phase == v1alpha1.StepPending, entry.Rollback == v1alpha1.RollbackOfAppPending,
			step.WriteBack != nil && step.WriteBack.Phase == v1alpha1.StepPending:
			acting = append(acting, entry.Name)
		case step.Phase == v1alpha1.StepRunning && entry.Phase == v1alpha1.StepSucceeded &&
			(step.Reason == v1alpha1.ReasonSoaking || step.Reason == v1alpha1.ReasonVerifying):
			watched = append(watched, entry.Name)
		}
	}
	return acting, watched
}
