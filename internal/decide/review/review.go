// Package review compares what a step would sync with what is deployed, and fits the result into a status.
package review

import (
	"cmp"
	"encoding/json"
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/content"
)

// Draft is a review of any size.
type Draft struct {
	sync  v1alpha1.SyncParameters
	whole v1alpha1.Review
	// groups has the index of each group, by all that its Applications share.
	groups map[string]int
	// asked has the revisions that Git was asked about.
	asked   map[string]bool
	pending bool
}

// NewDraft begins the review of a step that syncs with these settings.
func NewDraft(sync v1alpha1.SyncParameters) *Draft {
	return &Draft{sync: sync, groups: map[string]int{}, asked: map[string]bool{}}
}

// Add adds an Application that is to get some revisions, which have the content next.
func (d *Draft) Add(app *argocd.Application, revisions []string, next content.Content) {
	before := deployedContent(app)
	d.pending = d.pending || before.State == content.Pending || next.State == content.Pending
	d.add(app.Name, revisions, compare(app, before, next, d.sync))
	for source, revision := range revisions {
		if d.asked[revision] || len(d.whole.Commits) == v1alpha1.MaxReviewCommits {
			continue
		}
		commit := app.CommitAt(source, revision)
		if d.asked[revision], d.pending = true, d.pending || commit.State == content.Pending; commit.State == content.Rendered {
			d.whole.Commits = append(d.whole.Commits, v1alpha1.CommitSummary{Revision: revision, Subject: oneLine(commit.Subject, 128), Author: oneLine(commit.Author, 128)})
		}
	}
}

// AddUnknown adds an Application that is not at hand.
func (d *Draft) AddUnknown(name string, unknown content.Content) {
	d.pending = d.pending || unknown.State == content.Pending
	d.add(name, nil, v1alpha1.ReviewGroup{Unknown: unknown.Why})
}

func (d *Draft) add(name string, revisions []string, group v1alpha1.ReviewGroup) {
	whole, key := &d.whole, encode([]any{revisions, group})
	if _, known := d.groups[key]; !known {
		d.groups[key], whole.Groups = len(whole.Groups), append(whole.Groups, group)
	}
	shared := &whole.Groups[d.groups[key]]
	shared.Applications = append(shared.Applications, name)

	whole.Applications++
	if group.Unknown != "" {
		whole.Unknown++
	} else if group.Unchanged {
		whole.Unchanged++
	}
	whole.Resources.Added += group.Resources.Added
	whole.Resources.Changed += group.Resources.Changed
	whole.Resources.Pruned += group.Resources.Pruned
	whole.Resources.Hooks += group.Resources.Hooks
}

// Pending reports whether more is being rendered.
func (d *Draft) Pending() bool { return d.pending }

// Unknown counts the Applications whose changes are not known.
func (d *Draft) Unknown() v1alpha1.Count { return d.whole.Unknown }

// Review returns the review with lists of at most so many bytes. Its totals are those of all Applications. Further names
// in a group are given up before another group is.
func (d *Draft) Review(room int, basis string) *v1alpha1.Review {
	review := d.whole
	review.Basis, review.Groups, review.Commits = basis, nil, nil
	take := func(value any, keep int) bool {
		size := len(encode(value)) + 1
		if room-size < keep {
			return false
		}
		room -= size
		return true
	}
	forGroups := room * 2 / 3
	for _, commit := range d.whole.Commits {
		if take(commit, forGroups) {
			review.Commits = append(review.Commits, commit)
		}
	}
	groups := slices.SortedStableFunc(slices.Values(d.whole.Groups), func(a, b v1alpha1.ReviewGroup) int { return cmp.Compare(rank(a), rank(b)) })
	for _, group := range groups {
		group.Applications, group.MoreApplications = []string{group.Applications[0]}, count(group.Applications[1:])
		if !take(group, 0) {
			break
		}
		review.Groups = append(review.Groups, group)
	}
	for i := range review.Groups {
		for _, name := range groups[i].Applications[1:] {
			if group := &review.Groups[i]; take(name, 0) {
				group.Applications, group.MoreApplications = append(group.Applications, name), group.MoreApplications-1
			}
		}
	}
	return &review
}

// rank puts first what an approver should least overlook.
func rank(group v1alpha1.ReviewGroup) int {
	return slices.Index([]bool{group.Resources.Pruned > 0, group.Unknown != "", !group.Unchanged, true}, true)
}

func encode(value any) string {
	data, _ := json.Marshal(value) // API values always encode.
	return string(data)
}
