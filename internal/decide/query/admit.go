// Package query decides who gets an answer to an ApplicationQuery, and what the answer is. It has no client and no clock.
package query

import (
	"fmt"
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/access"
)

// Unvouched says why nothing vouches for a query's requester, or is empty.
func Unvouched(query *v1alpha1.ApplicationQuery, rights *access.Rights) string {
	switch {
	case rights == nil:
		return ""
	case rights.Missing != "":
		return rights.Missing + ", so anybody could claim any identity; install config/admission"
	case !rights.Unbroken(query, &v1alpha1.RunStatus{}):
		return "the admission policy for queries has only just been installed; try again"
	default:
		return ""
	}
}

// Denial says what a query's requester lacks, or is empty.
func Denial(spec *v1alpha1.ApplicationQuerySpec, rights *access.Rights) string {
	// The admission policy names these verbs too.
	if mayAny(spec, rights, "get", v1alpha1.VerbSync, v1alpha1.VerbPromote, v1alpha1.VerbApprove) {
		return ""
	}
	return fmt.Sprintf("%s lacks the verb get, sync, promote or approve on Application %s", spec.RequestedBy.Username, spec.Application)
}

func mayAny(spec *v1alpha1.ApplicationQuerySpec, rights *access.Rights, verbs ...string) bool {
	return slices.ContainsFunc(verbs, func(verb string) bool {
		return rights.May(&spec.RequestedBy, verb, access.Applications, spec.Application)
	})
}
