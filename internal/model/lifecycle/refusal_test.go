package lifecycle

import (
	"context"
	"errors"
	"testing"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

func TestWhichRefusalsCanPass(t *testing.T) {
	forbidden := func(cause string) error {
		return apierrors.NewForbidden(schema.GroupResource{}, "run", errors.New(cause))
	}
	for _, c := range []struct {
		err                 error
		rejected, overQuota bool
	}{
		{err: forbidden("exceeded quota: runs, requested: count/applicationsyncs=1"), overQuota: true},
		{err: forbidden("status unknown for quota: runs"), overQuota: true},
		{err: forbidden(`User "controller" cannot create resource "applicationsyncs"`)},
		{err: apierrors.NewInternalError(errors.New(`failed calling webhook "gate": connection refused`))},
		{err: apierrors.NewTooManyRequests("later", 1)},
		{err: context.DeadlineExceeded},
		{err: forbidden("ValidatingAdmissionPolicy 'p' with binding 'b' denied request: no"), rejected: true},
		{err: forbidden(`admission webhook "gate" denied the request: no`), rejected: true},
		{err: apierrors.NewBadRequest(`admission webhook "gate" denied the request: no`), rejected: true},
		{err: apierrors.NewInvalid(schema.GroupKind{}, "run", nil), rejected: true},
	} {
		NewWithT(t).Expect([]bool{Rejected(c.err), OverQuota(c.err)}).To(Equal([]bool{c.rejected, c.overQuota}), c.err.Error())
	}
}
