package authorizer

import (
	"context"
	"fmt"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"syncjob.argoproj.io/syncjob/internal/decide/access"
)

// Key returns a random text that all replicas share, and that those who can read runs are not shown. It is empty unless the
// admission policies are in force.
//
// It is the UID of the policy that vouches for approvals. So it needs no Secret, and changes only when approvals are void anyway.
func (a *Authorizer) Key(ctx context.Context, rights *access.Rights) (string, error) {
	if a == nil || rights.Missing != "" {
		return "", nil
	}
	var policy admissionv1.ValidatingAdmissionPolicy
	if err := a.client.Get(ctx, client.ObjectKey{Name: "syncjob-applicationsyncsequences"}, &policy); err != nil {
		return "", fmt.Errorf("reading the admission policies: %w", err)
	}
	return string(policy.UID), nil
}
