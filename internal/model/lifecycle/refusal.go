package lifecycle

import (
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// Refusal is why a child was not created.
type Refusal struct {
	Err error
	// Rejected is true if asking again cannot help.
	Rejected bool
	// Since is when the child was first refused in this way.
	Since time.Time
}

// Rejected reports whether the API server has judged against an object that was to be created: the schema, an admission
// policy or a webhook has said no. Any other failure can pass by itself, as a full quota or a webhook that is down does.
func Rejected(err error) bool {
	// A webhook chooses its own code, so only the words tell its denial from a quota.
	return apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsRequestEntityTooLargeError(err) ||
		(apierrors.IsForbidden(err) && (strings.Contains(err.Error(), "denied the request") || strings.Contains(err.Error(), "denied request")))
}

// OverQuota reports whether a ResourceQuota has no room for an object, or has yet to count what there is.
func OverQuota(err error) bool {
	return apierrors.IsForbidden(err) && (strings.Contains(err.Error(), "exceeded quota") || strings.Contains(err.Error(), "status unknown for quota"))
}
