package health

import (
	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// Sight says how far a status of the Application can be trusted. Each of its levels implies those before.
type Sight int

// The levels.
const (
	// Stale means that the status may be from before the sync.
	Stale Sight = iota
	// Fresh means that Argo CD has compared the Application since, though its cache of the cluster may still lag.
	Fresh
	// Settled means that the cache has had time to catch up.
	Settled
)

// look is one reading of the Application's status.
type look struct {
	sync     *Sync
	app      *argocd.Application
	sight    Sight
	onTarget bool
	// newTarget is true if a resource can have turned OutOfSync since the last look without anything happening to it.
	newTarget bool
	// newHealth is true if the health has changed since the last look, so that the causes which it names are current.
	newHealth bool

	applied, created                   set
	differing, lost, completed, failed set
	// gone are the members of lost.
	gone []argocd.Resource
}

// Observe updates the notes on which of the applied resources exist. It must be shown each status that is read.
//
// Unless Argo CD tells each resource's health, one that is gone shows only as OutOfSync. So does one that always differs
// from its manifest. They are told apart by time: the first was Synced, and stopped being so under the same target.
func (s *Sync) Observe(app *argocd.Application, sight Sight) { s.observe(app, sight) }

// Watched reports whether the notes are about the target that the Application has now.
func (s *Sync) Watched(app *argocd.Application) bool {
	s.rekey(app)
	return s.Notes.Comparison == comparisonOf(app.Compared.Content)
}

// Distrust is for a sync whose resources nobody has watched since its end. Whatever then differs from what was applied
// may have been deleted meanwhile.
func (s *Sync) Distrust() { s.Notes.Comparison, s.Notes.Differing = comparisonOf(s.Content), "" }

// rekey translates the plain digest that a run of an earlier release has of sources which now have a keyed one.
func (s *Sync) rekey(app *argocd.Application) {
	if was := comparisonOf(s.Content); app.Compared.HasSources(s.Content.SourceDigest) {
		if s.Content.SourceDigest = app.Compared.SourceDigest; s.Notes.Comparison == was {
			s.Notes.Comparison = comparisonOf(s.Content)
		}
	}
}

func (s *Sync) observe(app *argocd.Application, sight Sight) *look {
	s.rekey(app)
	notes, comparison, transition := &s.Notes, comparisonOf(app.Compared.Content), digest(app.Health.Status, transitionTime(app))
	if app.Compared.Failed {
		comparison = ""
	}
	l := &look{
		sync: s, app: app, sight: sight, onTarget: s.onTarget(app), newHealth: notes.Transition != "" && notes.Transition != transition,
		applied: unpack(notes.Applied), created: set{},
		differing: unpack(notes.Differing), lost: unpack(notes.Lost), completed: unpack(notes.Completed), failed: unpack(notes.Failed),
	}
	// Under another target, the sync's own changes turn resources OutOfSync as the cache catches up.
	l.newTarget = comparison == "" || comparison != notes.Comparison || (!l.onTarget && sight < Settled)
	for _, result := range s.Results {
		if id := l.id(result.ResourceRef); isApplied(result) {
			l.applied[id], l.created[id] = true, argocd.SaysCreated(result.Message)
		}
	}
	l.locate()

	if !l.differing.fits() {
		comparison = ""
	}
	notes.Comparison, notes.Transition = comparison, transition
	notes.Differing, notes.Lost, notes.Completed, notes.Failed = l.differing.pack(), l.lost.pack(), l.completed.pack(), l.failed.pack()
	notes.RanPods = notes.RanPods || (sight > Stale && app.Health.Status == argocd.Healthy && len(app.Images) > 0)
	notes.HealthMoved = notes.HealthMoved || (notes.HealthBefore != "" && sight > Stale && notes.HealthBefore != string(app.Health.Status))
	return l
}

func transitionTime(app *argocd.Application) int64 {
	if app.Health.LastTransitionTime == nil {
		return 0
	}
	return app.Health.LastTransitionTime.Unix()
}

func (l *look) id(resource v1alpha1.ResourceRef) id {
	return idOf(resource, l.app.Destination.Namespace)
}

func (l *look) locate() {
	listed, differing, lost := set{}, set{}, set{}
	for _, resource := range l.app.Resources {
		id := l.id(resource.ResourceRef)
		if listed[id] = true; !l.wasApplied(resource) {
			continue
		}
		presence := l.presenceOf(resource, id)
		if presence == absent {
			lost[id], l.gone = true, append(l.gone, resource)
			continue
		}
		differing.put(id, resource.OutOfSync)
		if runsOnce(resource.ResourceRef) && (l.sight > Stale || l.created[id]) {
			l.noteEnd(resource, id, presence)
		}
	}
	// Argo CD does not list a resource that is neither in its target nor in the cluster.
	for _, result := range l.sync.Results {
		if id := l.id(result.ResourceRef); !l.onTarget && isApplied(result) && !listed[id] && !untracked(result.ResourceRef) {
			lost[id], l.gone = true, append(l.gone, argocd.Resource{ResourceRef: result.ResourceRef, Health: argocd.Missing})
		}
	}
	l.differing, l.lost = differing, lost
}

func (l *look) wasApplied(resource argocd.Resource) bool {
	unrecorded := !l.sync.AllResults && l.sync.Notes.Applied == ""
	// With ApplyOutOfSyncOnly, a resource that needed no change has no result.
	return l.applied[l.id(resource.ResourceRef)] || unrecorded || (l.onTarget && !l.sync.Partial)
}

type presence int

const (
	present presence = iota
	presumed
	absent
)

func (l *look) presenceOf(resource argocd.Resource, id id) presence {
	switch {
	case !resource.OutOfSync, resource.Extraneous, resource.Found:
		return present
	case resource.Health == argocd.Missing:
		return absent
	case l.app.HealthOfResources, l.newHealth && l.app.HealthOf(resource) != "":
		return present
	// Nothing rewrites such a resource, and a TTL can remove it before it was ever seen Synced.
	case runsOnce(resource.ResourceRef) && l.onTarget:
		return absent
	// Argo CD lists the images of the Application's pods, in whichever cluster they run.
	case keepsPods(resource.ResourceRef) && l.sync.Notes.RanPods && len(l.app.Images) == 0:
		return absent
	case l.lost[id] && l.sight == Settled:
		return absent
	case l.newTarget, l.differing[id], getsInjected(resource.ResourceRef):
		return presumed
	default:
		return absent
	}
}

// noteEnd remembers how a resource that runs once has ended, for when it is removed.
func (l *look) noteEnd(resource argocd.Resource, id id, presence presence) {
	switch health := l.app.HealthOf(resource); {
	case health != "":
		l.completed.put(id, health == argocd.Healthy)
		l.failed.put(id, health == argocd.Degraded)
	case presence == present && l.app.Health.Status == argocd.Healthy:
		l.completed.put(id, true)
		l.failed.put(id, false)
	case presence == present && l.app.Health.Status != argocd.Degraded:
		l.failed.put(id, false)
	}
}
