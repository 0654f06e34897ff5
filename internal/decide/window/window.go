// Package window evaluates Argo CD's sync windows.
//
// Argo CD's own v2 code cannot do it here: it does not know andOperator, reads the wall clock, and does not say when
// the answer will change.
package window

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gobwas/glob"
	"github.com/robfig/cron/v3"

	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// Spec is an entry of an AppProject's syncWindows.
type Spec struct {
	Kind         string   `json:"kind"`
	Schedule     string   `json:"schedule"`
	Duration     string   `json:"duration"`
	TimeZone     string   `json:"timeZone"`
	Applications []string `json:"applications"`
	Namespaces   []string `json:"namespaces"`
	Clusters     []string `json:"clusters"`
	ManualSync   bool     `json:"manualSync"`
	AndOperator  bool     `json:"andOperator"`
	// These have no bearing on whether a sync may start. Argo CD applies SyncOverrun to one that has started.
	Description string `json:"description"`
	SyncOverrun bool   `json:"syncOverrun"`
}

// Parse reads an AppProject's syncWindows. It refuses a field of a newer Argo CD, which could change when any window
// applies, and to whom.
func Parse(raw []json.RawMessage) ([]Spec, error) {
	windows := make([]Spec, len(raw))
	for i := range raw {
		unknown, err := argocd.DecodeKnown(raw[i], &windows[i])
		if err != nil {
			return nil, fmt.Errorf("spec.syncWindows[%d]: %w", i, err)
		}
		if len(unknown) > 0 {
			return nil, fmt.Errorf("spec.syncWindows[%d] has %s, which syncjob does not know; remove it, upgrade syncjob, or use the api executor",
				i, strings.Join(unknown, ", "))
		}
	}
	return windows, nil
}

func (s Spec) String() string {
	return fmt.Sprintf("%s window %q for %s (%s)", s.Kind, s.Schedule, s.Duration, cmp.Or(s.TimeZone, "UTC"))
}

const (
	// longestWait bounds RecheckAt, for what no timer or watch reports: daylight saving, and edits to argocd-cm.
	longestWait = time.Minute
	// margin keeps a sync from arriving while Argo CD's clock still has the window closed.
	margin = time.Second
)

var schedules = cron.NewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow)

// Evaluate says whether the windows let the Application be synced at the given time.
func Evaluate(windows []Spec, app *argocd.Application, now time.Time) argocd.Window {
	var activeDeny, activeAllow, inactiveAllow []Spec
	recheck := now.Add(longestWait)
	for _, window := range windows {
		if !window.covers(app) {
			continue
		}
		active, changes, err := window.at(now)
		if err != nil {
			return argocd.Window{Cause: fmt.Sprintf("the %s is invalid: %v", window, err), RecheckAt: recheck}
		}
		if !changes.IsZero() && changes.Add(margin).Before(recheck) {
			recheck = changes.Add(margin)
		}
		switch {
		case window.Kind == "deny" && active:
			activeDeny = append(activeDeny, window)
		case window.Kind == "allow" && active:
			activeAllow = append(activeAllow, window)
		case window.Kind == "allow":
			inactiveAllow = append(inactiveAllow, window)
		}
	}

	deciding, state := activeDeny, "is active"
	if len(activeDeny) == 0 && len(activeAllow) == 0 {
		deciding, state = inactiveAllow, "is not active"
	}
	if i := slices.IndexFunc(deciding, func(s Spec) bool { return !s.ManualSync }); i >= 0 {
		return argocd.Window{Cause: fmt.Sprintf("the %s %s", deciding[i], state), RecheckAt: recheck}
	}
	if len(deciding) > 0 {
		return argocd.Window{Open: true, ManualOnly: true, Cause: fmt.Sprintf("the %s %s", deciding[0], state), RecheckAt: recheck}
	}
	return argocd.Window{Open: true}
}

// at reports whether the window is active, and the earliest time at which that can change.
func (s Spec) at(now time.Time) (active bool, changes time.Time, err error) {
	schedule, err := schedules.Parse(s.Schedule)
	if err != nil {
		return false, time.Time{}, err
	}
	duration, err := time.ParseDuration(s.Duration)
	if err != nil {
		return false, time.Time{}, err
	}
	// To agree with Argo CD: the zone's present offset holds for the whole window, and an unknown zone is UTC.
	offset := 0
	if zone, err := time.LoadLocation(s.TimeZone); err == nil {
		_, offset = now.In(zone).Zone()
	}
	start := schedule.Next(now.In(time.FixedZone("", offset)).Add(-duration))
	switch {
	case start.IsZero(): // Argo CD counts a schedule that never fires as always active.
		return true, time.Time{}, nil
	case start.Before(now):
		return true, start.Add(duration), nil
	default:
		return false, start, nil
	}
}

func (s Spec) covers(app *argocd.Application) bool {
	var matches []bool
	criterion := func(patterns []string, values ...string) {
		if len(patterns) > 0 {
			matches = append(matches, matchAny(patterns, values))
		}
	}
	clusters := slices.DeleteFunc([]string{app.Destination.Name, app.Destination.Server}, func(c string) bool { return c == "" })
	criterion(s.Applications, app.Name)
	criterion(s.Clusters, clusters...)
	criterion(s.Namespaces, app.Destination.Namespace)
	if s.AndOperator && slices.Contains(matches, false) {
		return false
	}
	return slices.Contains(matches, true)
}

func matchAny(patterns, values []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		compiled, err := glob.Compile(pattern)
		return err == nil && slices.ContainsFunc(values, compiled.Match)
	})
}
