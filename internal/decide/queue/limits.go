package queue

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// MaxLabelLimits is the number of label keys that can have a limit.
const MaxLabelLimits = 16

const (
	clusterPrefix = "cluster "
	labelPrefix   = "label "
	maxLimitName  = 512
)

// Limits cap the number of runs that are active at once, across Applications. Zero means no limit.
type Limits struct {
	PerCluster int
	// PerLabel gives, by label key, the limit for each value of that label.
	PerLabel map[string]int
}

// For names the limits that a sync of the Application counts against. If its destination names a cluster, namedServer
// is that cluster's server, or is empty if that cannot be told.
func (l Limits) For(app *argocd.Application, namedServer string) []string {
	var names []string
	if l.PerCluster > 0 {
		names = append(names, lifecycle.Clip(clusterPrefix+clusterOf(app.Destination, namedServer), maxLimitName))
	}
	for _, key := range slices.Sorted(maps.Keys(l.PerLabel)) {
		if value, labelled := app.Labels[key]; labelled {
			names = append(names, labelPrefix+key+"="+value)
		}
	}
	return names
}

// Capacity returns the size of a named limit, or zero.
func (l Limits) Capacity(name string) int {
	if label, isLabel := strings.CutPrefix(name, labelPrefix); isLabel {
		key, _, _ := strings.Cut(label, "=")
		return l.PerLabel[key]
	}
	return l.PerCluster
}

// Room is the result of asking for room under the limits that a sync counts against.
type Room struct {
	Limits []string
	// Full describes a limit that has no room, and Capacity is its size. It is empty if the room has been taken.
	Full     string
	Capacity int
}

// Claim is an Application's hold on some limits, or its wait for them.
type Claim struct {
	Position Position
	Limits   []string
	Held     bool
}

// Ledger hands out room under the limits, oldest run first. It is rebuilt from the runs' statuses after a restart.
type Ledger struct {
	limits Limits
	wake   func(types.NamespacedName)

	mu     sync.Mutex
	claims map[types.NamespacedName]Claim
}

// NewLedger returns a ledger that starts with the given claims. It calls wake for a waiting Application that has room.
func NewLedger(limits Limits, claims map[types.NamespacedName]Claim, wake func(types.NamespacedName)) *Ledger {
	l := &Ledger{limits: limits, wake: wake, claims: map[types.NamespacedName]Claim{}}
	maps.Copy(l.claims, claims)
	return l
}

// Acquire takes room under all the named limits. If one is full it takes none, waits in line, and describes that one.
func (l *Ledger) Acquire(app types.NamespacedName, position Position, limits []string) (full string) {
	claim := Claim{Position: position, Limits: limits}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.claims[app] = claim
	if full = l.allot(app); full == "" {
		claim.Held = true
		l.claims[app] = claim
	}
	return full
}

// Set records what an Application holds or waits for. A claim without limits gives everything up.
func (l *Ledger) Set(app types.NamespacedName, claim Claim) {
	l.mu.Lock()
	defer l.mu.Unlock()
	old := l.claims[app]
	if len(claim.Limits) == 0 {
		delete(l.claims, app)
	} else {
		l.claims[app] = claim
	}
	if !slices.Equal(old.Limits, claim.Limits) || (old.Held && !claim.Held) {
		l.allot(app)
	}
}

// allot deals the free room to the waiting claims in order, and wakes those that get it. It returns the limit that is
// full for the caller, if any.
func (l *Ledger) allot(caller types.NamespacedName) (fullForCaller string) {
	used := map[string]int{}
	take := func(claim Claim) {
		for _, name := range claim.Limits {
			used[name]++
		}
	}
	var waiting []types.NamespacedName
	for app, claim := range l.claims {
		if claim.Held {
			take(claim)
		} else {
			waiting = append(waiting, app)
		}
	}
	slices.SortFunc(waiting, func(a, b types.NamespacedName) int {
		return cmp.Or(l.claims[a].Position.Compare(l.claims[b].Position), cmp.Compare(a.String(), b.String()))
	})
	for _, app := range waiting {
		claim := l.claims[app]
		switch full := l.firstFull(claim.Limits, used); {
		case full != "" && app == caller:
			fullForCaller = full
		case full == "":
			take(claim)
			if app != caller {
				l.wake(app)
			}
		}
	}
	return fullForCaller
}

// firstFull describes the first of the limits that has no room, beginning with its name, or is empty.
func (l *Ledger) firstFull(limits []string, used map[string]int) string {
	for _, name := range limits {
		capacity := l.limits.Capacity(name)
		if capacity == 0 {
			continue
		}
		if used[name] >= capacity {
			return name
		}
		if alias := busiestAlias(name, used); used[name]+used[alias] >= capacity {
			return name + ", which the controller cannot tell from " + alias
		}
	}
	return ""
}
