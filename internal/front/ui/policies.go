package ui

import (
	"context"
	"net/http"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// listPolicies asks the cluster each time. Policies are few, and the page asks only while it shows them.
func (a *api) listPolicies(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), requestTimeout)
	defer cancel()
	policies, err := a.policies(ctx, a.connection.Namespace)
	if err != nil {
		refuse(w, http.StatusUnprocessableEntity, err.Error())
		return
	}
	reply(w, http.StatusOK, append([]v1alpha1.ApplicationSyncPolicy{}, policies...))
}
