package control

import (
	"k8s.io/apimachinery/pkg/util/sets"

	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// Followers knows which keys follow which Applications of their namespace, and which of those have changed. That spares
// a pass from reading the others again. The zero value has no followers.
type Followers struct{ memory Memory[Key, follower] }

type follower struct {
	names sets.Set[string]
	// changed has each Application as the watch has last shown it, or nil if something else has changed since.
	changed    map[string]*argocd.Application
	selects    func(*argocd.Application) bool
	allChanged bool
}

// Follow sets the Applications whose changes wake a key: those named, and those that selects accepts if it is not nil.
// Call it before reading them, so that no change is missed.
func (f *Followers) Follow(key Key, names []string, selects func(*argocd.Application) bool) {
	f.memory.With(key, func(one *follower) { one.names, one.selects = sets.New(names...), selects })
}

// Forget makes a key follow nothing.
func (f *Followers) Forget(key Key) { f.memory.Forget(key) }

// Changes returns the names of the Applications that have changed since the last call, and whether any other may have.
func (f *Followers) Changes(key Key) (changed sets.Set[string], all bool) {
	shown, all := f.Shown(key)
	return sets.KeySet(shown), all
}

// Shown is Changes with each Application as the watch has last shown it, which may be behind. One that was touched is nil.
func (f *Followers) Shown(key Key) (changed map[string]*argocd.Application, all bool) {
	f.memory.Peek(key, func(one *follower) {
		changed, all, one.changed, one.allChanged = one.changed, one.allChanged, nil, false
	})
	return changed, all
}

// Of returns the keys that follow one of these Applications by name.
func (f *Followers) Of(namespace string, apps ...string) []Key {
	return f.memory.Select(func(key Key, one *follower) bool { return key.Namespace == namespace && one.names.HasAny(apps...) })
}

// In returns the followers in a namespace, or in all if it is empty.
func (f *Followers) In(namespace string) []Key {
	return f.memory.Select(func(key Key, _ *follower) bool { return namespace == "" || key.Namespace == namespace })
}

// Touch notes a change of an Application for those that follow it by name, and returns them.
func (f *Followers) Touch(app Key) []Key { return f.touch(app, nil) }

func (f *Followers) touch(name Key, app *argocd.Application) []Key {
	return f.memory.Select(func(key Key, one *follower) bool {
		follows := key.Namespace == name.Namespace && (one.names.Has(name.Name) || (app != nil && one.selects != nil && one.selects(app)))
		if follows && one.changed == nil {
			one.changed = map[string]*argocd.Application{name.Name: app}
		} else if follows {
			one.changed[name.Name] = app
		}
		return follows
	})
}

// Observer returns what an executor's Watch needs to wake the followers.
func (f *Followers) Observer(loop *Loop) argocd.Observer { return observer{f, loop} }

type observer struct {
	*Followers
	loop *Loop
}

func (o observer) Interested(app Key) bool {
	return len(o.memory.Select(func(key Key, one *follower) bool {
		return key.Namespace == app.Namespace && (one.selects != nil || one.names.Has(app.Name))
	})) > 0
}

func (o observer) Changed(app *argocd.Application) { o.loop.Wake(o.touch(app.NamespacedName, app)...) }

func (o observer) Resync() {
	o.loop.Wake(o.memory.Select(func(_ Key, one *follower) bool {
		one.allChanged = true
		return one.selects != nil || len(one.names) > 0
	})...)
}

func (observer) WantsAll() bool { return false }
