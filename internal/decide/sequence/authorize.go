package sequence

import (
	"cmp"
	"fmt"
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/access"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// What is checked here fails a sequence early, and guards what the sequence does itself. Each sync is authorized again
// by the controller that starts it.

func (a *advance) requester() *v1alpha1.UserInfo { return a.sequence.Spec.RequestedBy }

func (a *advance) mayPromote(app string) bool {
	return a.Rights.May(a.requester(), v1alpha1.VerbPromote, access.Applications, app)
}

// hold returns why nothing new may start for want of authorization, or how the sequence ends for that, or nil.
func (a *advance) hold() *lifecycle.State {
	phase := v1alpha1.PhasePending
	if a.status.StartedAt != nil {
		phase = v1alpha1.PhaseRunning
	}
	return cmp.Or(a.Rights.Admit(a.sequence, &a.status.RunStatus, phase), a.Rights.Unavailable(&a.status.RunStatus, phase))
}

// checkReach comes before any refusal that would describe the Application.
func (a *advance) checkReach(step v1alpha1.Name, app string) *lifecycle.State {
	if a.Rights.MaySync(a.requester(), app, false) || a.mayPromote(app) {
		return nil
	}
	return refuse(v1alpha1.ReasonPermissionDenied, "%q has neither the verb sync nor promote on Application %q of step %q. "+
		"Only the groups in spec.requestedBy count.", a.requester().Username, app, step)
}

// authorize checks the plan against the requester's rights, and marks the steps that need somebody else's approval.
func (a *advance) authorize(steps []v1alpha1.StepStatus, pins []v1alpha1.Pin) *lifecycle.State {
	for i := range steps {
		step := &steps[i]
		for _, entry := range step.Applications {
			if a.Rights.MaySync(a.requester(), entry.Name, entry.Override) {
				continue
			}
			if obstacle := a.obstacleToPromoting(i, entry, pins); obstacle != "" {
				return refuse(v1alpha1.ReasonPermissionDenied, "%q lacks the verb %s on Application %q of step %q. %s",
					a.requester().Username, a.Rights.Lacks(a.requester(), entry.Name), entry.Name, step.Name, obstacle)
			}
			step.PromoteOnly = true
		}
		for _, check := range a.Steps[i].Verify {
			if denial := a.checkDenial(check); denial != "" {
				return refuse(v1alpha1.ReasonPermissionDenied, "Check %q of step %q cannot be run: %s", check.Name, step.Name, denial)
			}
		}
	}
	return nil
}

// obstacleToPromoting says why the verb promote does not get the requester to an Application, or is empty.
func (a *advance) obstacleToPromoting(step int, entry v1alpha1.ApplicationResult, pins []v1alpha1.Pin) string {
	resolved := slices.IndexFunc(pins, func(pin v1alpha1.Pin) bool {
		return pin.Resolver != nil && *pin.Resolver == v1alpha1.Resolver{Application: entry.Name, DryRun: true}
	})
	switch {
	case !a.mayPromote(entry.Name):
		return "The revision is not the Application's own target."
	case a.DryRun():
		return "The verb promote does not allow a dry run, which nobody approves."
	case a.Steps[step].Approval == nil:
		return "With the verb promote, the step needs an approval gate."
	case resolved >= 0:
		return fmt.Sprintf("Resolving %q takes a dry run, which the verb promote does not allow. Give a full commit SHA.", pins[resolved].Name)
	default:
		return ""
	}
}

// writeBackDenial says why the requester may not have a step's write-back made, or is empty. The rights that depend on
// its files are checked by the write-back's controller.
func (a *advance) writeBackDenial(template *v1alpha1.WriteBackTemplate, step *v1alpha1.StepStatus) string {
	denial := a.Rights.WriteDenial(a.requester(), namesOf(step))
	for _, name := range copiedFrom(template) {
		denial = cmp.Or(denial, a.Rights.CopyDenial(a.requester(), name, false))
	}
	return cmp.Or(denial, a.Rights.SecretDenial(a.requester(), template.SecretName))
}

// checkDenial says why the requester may not have a check run, or is empty.
func (a *advance) checkDenial(check v1alpha1.Check) string {
	user, account := a.requester(), a.ServiceAccountName
	itself := user != nil && user.Username == access.ServiceAccount(a.sequence.Namespace, account).Username
	var secret string
	if check.HTTP != nil {
		secret = check.HTTP.HeadersFromSecret
	}
	switch {
	case account == "":
		return ""
	case !itself && !a.Rights.May(user, v1alpha1.VerbUse, access.ServiceAccounts, account):
		return fmt.Sprintf("%q lacks the verb use on ServiceAccount %q.", user.Username, account)
	case secret != "" && !a.Rights.May(user, "get", access.Secrets, secret):
		return fmt.Sprintf("%q may not read Secret %q.", user.Username, secret)
	case a.Rights.Trusted(a.sequence.Namespace, account):
		return fmt.Sprintf("admission trusts ServiceAccount %q as it does the controller, so a check could create runs in anybody's name. "+
			"Use an account with fewer rights.", account)
	default:
		return ""
	}
}

// mayReplace reports whether the newer sequence's requester could cancel the older one by hand.
func (a *advance) mayReplace(newer, older *Sequence) bool {
	return a.outranks(newer, older, func(_ int, entry *v1alpha1.ApplicationResult) bool {
		return a.Rights.MaySync(newer.Spec.RequestedBy, entry.Name, false)
	})
}

// maySupersede reports whether a newer sequence may end this one, over an Application that both need. If not, the newer
// one waits: the right to dev must not end a release on its way to prod.
func (a *advance) maySupersede(newer *Sequence, contested int, app *v1alpha1.ApplicationResult) bool {
	// Whoever needs an approval for an Application has no hold on it without one.
	if step := &a.status.Steps[contested]; step.PromoteOnly && step.Phase == v1alpha1.StepPending &&
		!a.Rights.MaySync(a.requester(), app.Name, app.Override) {
		return true
	}
	return a.mayTakeOver(newer)
}

// mayTakeOver reports whether a newer sequence's requester could do all that this one has left to do.
func (a *advance) mayTakeOver(newer *Sequence) bool {
	user := newer.Spec.RequestedBy
	return a.outranks(newer, a.sequence, func(step int, entry *v1alpha1.ApplicationResult) bool {
		return a.status.Steps[step].Phase.Finished() || a.Rights.MaySync(user, entry.Name, false) ||
			a.Rights.May(user, v1alpha1.VerbPromote, access.Applications, entry.Name)
	})
}

// outranks reports whether two sequences have the same requester, or each Application of the older is allowed.
func (a *advance) outranks(newer, older *Sequence, allowed func(step int, entry *v1alpha1.ApplicationResult) bool) bool {
	user, owner := newer.Spec.RequestedBy, older.Spec.RequestedBy
	if a.Rights != nil && !newer.Status.Admitted {
		return false
	}
	if user != nil && owner != nil && user.Username == owner.Username {
		return true
	}
	for step, entry := range entries(&older.Status) {
		if !allowed(step, entry) {
			return false
		}
	}
	return true
}
