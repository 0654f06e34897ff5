package view

import (
	"strings"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/syncplan"
	"syncjob.argoproj.io/syncjob/internal/front/cli/screen"
)

type policyRow struct {
	policy *v1alpha1.ApplicationSyncPolicy
	v1alpha1.PolicyApplication
}

type pruneRow struct {
	policyRow
	pending v1alpha1.PendingPrune
}

// Policies lists each policy's Applications, and then the resources that are to be pruned.
func Policies(policies []v1alpha1.ApplicationSyncPolicy, layout Layout) []screen.Line {
	var rows []policyRow
	var prunes []pruneRow
	for i := range policies {
		p := &policies[i]
		// A policy that does nothing says why in a row of its own.
		if status := p.Status; status.Progress == "" || len(status.Applications) == 0 || p.Spec.Suspend {
			rows = append(rows, policyRow{p, v1alpha1.PolicyApplication{Reason: status.Reason, Message: status.Message}})
		}
		for _, entry := range p.Status.Applications {
			rows = append(rows, policyRow{p, entry})
			for _, pending := range entry.PendingPrunes {
				prunes = append(prunes, pruneRow{policyRow{p, entry}, pending})
			}
		}
	}
	lines := table(rows, []column[policyRow]{
		{"NAMESPACE", layout.Namespaces, func(r policyRow) screen.Span { return plain(r.policy.Namespace) }},
		{"POLICY", true, func(r policyRow) screen.Span { return plain(r.policy.Name) }},
		{"APPLICATION", true, func(r policyRow) screen.Span { return orNone(r.Name) }},
		{"STATE", true, func(r policyRow) screen.Span { return orNone(string(r.State)) }},
		{"REASON", true, func(r policyRow) screen.Span { return orNone(string(r.Reason)) }},
		{"SYNCED-TO", !layout.Wide, func(r policyRow) screen.Span { return orNone(shortRevisions(r.LastSyncedRevisions)) }},
		{"SYNCED-TO", layout.Wide, func(r policyRow) screen.Span { return orNone(strings.Join(r.LastSyncedRevisions, ",")) }},
		{"BY-RUN", layout.Wide, func(r policyRow) screen.Span { return orNone(r.LastSyncedRun) }},
		{"MESSAGE", true, func(r policyRow) screen.Span { return plain(r.Message) }},
	})
	if len(prunes) == 0 {
		return lines
	}
	return append(append(lines, nil), table(prunes, []column[pruneRow]{
		{"NAMESPACE", layout.Namespaces, func(r pruneRow) screen.Span { return plain(r.policy.Namespace) }},
		{"APPLICATION", true, func(r pruneRow) screen.Span { return plain(r.Name) }},
		{"LEFT-GIT", true, func(r pruneRow) screen.Span { return plain(syncplan.Describe(r.pending.ResourceRef)) }},
		{"DEADLINE", true, func(r pruneRow) screen.Span { return plain(timestamp(r.pending.Deadline.Time)) }},
	})...)
}
