package sequence

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/syncplan"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// origin is where revisions come from. A name means the same only within one.
type origin struct{ repository, chart string }

func originOf(repoURL, chart string) origin {
	return origin{argocd.RepositoryKey(deployed.PublicURL(repoURL)), chart}
}

// Redact takes the credentials out of the pins of a sequence that an earlier release has stored.
func Redact(status *v1alpha1.ApplicationSyncSequenceStatus) {
	for i := range status.Pins {
		status.Pins[i].RepoURL = deployed.PublicURL(status.Pins[i].RepoURL)
	}
}

func (o origin) String() string { return strings.TrimSpace(o.repository + " " + o.chart) }

type pinKey struct {
	origin
	name, tagPrefix string
}

func keyOf(pin v1alpha1.Pin) pinKey {
	return pinKey{originOf(pin.RepoURL, pin.Chart), pin.Name, pin.TagPrefix}
}

// scopes remembers, for each revision that the spec names, the origin that it has landed on.
type scopes map[string]origin

// planPins gives each source of each Application its pin.
func (f *preflight) planPins() *lifecycle.State {
	var pins []v1alpha1.Pin
	index, landed := map[pinKey]v1alpha1.Count{}, scopes{}
	for i, entry := range entries(f.planned) {
		app := f.Apps[entry.Name]
		named, refusal := f.namesFor(i, app, landed)
		if refusal != nil {
			return refusal
		}
		for k, source := range app.Sources {
			pin := v1alpha1.Pin{RepoURL: deployed.PublicURL(source.RepoURL), Chart: source.Chart, Name: cmp.Or(named[k], source.Target)}
			pin.TagPrefix = source.PrefixFor(pin.Name)
			if utf8.RuneCountInString(pin.RepoURL) > 1024 || max(len(pin.Chart), len(pin.Name), len(pin.TagPrefix)) > 256 {
				return refuse(v1alpha1.ReasonPlanTooLarge, "Application %q has a repoURL of over 1,024 characters, or a chart, revision or tagPrefix of over 256.",
					app.Name)
			}
			n, known := index[keyOf(pin)]
			if !known {
				n, pins = v1alpha1.Count(len(pins)), append(pins, pin) //nolint:gosec // At most 64 for each of 1,000.
				index[keyOf(pin)] = n
			}
			entry.Pins, entry.Override = append(entry.Pins, n), entry.Override || pin.Name != source.Target
			offerResolver(&pins[n], app.Name, source)
		}
	}
	for i, step := range f.planned.Steps {
		for n := range f.SyncOf(i).Revisions {
			if field := fmt.Sprintf("%s.revisions[%d]", f.scopeOf(i), n); len(step.Applications) > 0 && landed[field] == (origin{}) {
				return refuse(v1alpha1.ReasonInvalidSpec, "%s matches no source of its Applications.", field)
			}
		}
	}
	f.planned.Pins = pins
	return nil
}

// offerResolver makes the Application the one to resolve a pin, if it is the first, or the first that needs no dry run.
func offerResolver(pin *v1alpha1.Pin, app string, source argocd.Source) {
	switch ownTarget := pin.Name == source.Target; {
	case argocd.IsCommit(pin.Name):
		pin.Revision = strings.ToLower(pin.Name)
	case pin.Resolver == nil, pin.Resolver.DryRun && ownTarget:
		pin.Resolver = &v1alpha1.Resolver{Application: app, DryRun: !ownTarget}
	}
}

// scopeOf names the place in the spec from which a step takes its revisions.
func (d Definition) scopeOf(step int) string {
	if namesRevision(d.Steps[step].Sync) {
		return fmt.Sprintf("spec.steps[%s].sync", d.Steps[step].Name)
	}
	return "spec.sync"
}

// namesFor returns, by source, the revision that the spec names for an Application. It refuses a name that would land
// on two origins.
func (d Definition) namesFor(step int, app *argocd.Application, landed scopes) ([]string, *lifecycle.State) {
	parameters := d.SyncOf(step).SyncParameters
	land := func(field string, source argocd.Source) *lifecycle.State {
		field, here := d.scopeOf(step)+"."+field, originOf(source.RepoURL, source.Chart)
		if first, known := landed[field]; known && first != here {
			return refuse(v1alpha1.ReasonAmbiguousRevision, "%s would apply both to %s and, through Application %q of step %q, to %s. "+
				"Set it step by step, or use sync.revisions with a repoURL.", field, first, app.Name, d.Steps[step].Name, here)
		}
		landed[field] = here
		return nil
	}

	entries := parameters.Revisions
	parameters.Revisions = nil
	for i, source := range app.Sources {
		var refusal *lifecycle.State
		if parameters.Revision != nil {
			refusal = land("revision", source)
		}
		for n, entry := range entries {
			if syncplan.Chooses(entry, i, source) {
				refusal = cmp.Or(refusal, land(fmt.Sprintf("revisions[%d]", n), source))
				if !slices.Contains(parameters.Revisions, entry) {
					parameters.Revisions = append(parameters.Revisions, entry)
				}
			}
		}
		if refusal != nil {
			return nil, refusal
		}
	}
	named, refusal := syncplan.WrittenRevisions(&parameters, app)
	if refusal != nil {
		return nil, refuse(refusal.Reason, "In step %q: %s", d.Steps[step].Name, strings.ReplaceAll(refusal.Message, "spec.revision", "sync.revision"))
	}
	return named, nil
}
