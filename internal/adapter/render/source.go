package render

import (
	"encoding/json"
	"errors"
	"fmt"

	argov1 "github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	"github.com/argoproj/argo-cd/v2/util/argo"
	strictjson "sigs.k8s.io/json"

	"syncjob.argoproj.io/syncjob/internal/adapter/argocd/reposerver"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// requestFor returns the part of a request that the question decides. It is the same in whichever form Argo CD has
// recorded the sources. It refuses a source with a field that would not reach the repo server.
func requestFor(question argocd.Question) (request reposerver.Request, _ error) {
	request.Revisions, request.Namespace, request.HasMultipleSources = question.Revisions, question.Destination.Namespace, question.MultiSource
	request.NoCache, request.NoRevisionCache = question.Afresh, !question.After.IsZero()
	for _, source := range question.Sources {
		var typed argov1.ApplicationSource
		var fields map[string]any
		dropped, err := strictjson.UnmarshalStrict(source.Raw, &typed, strictjson.DisallowUnknownFields)
		if len(dropped) > 0 {
			err = json.Unmarshal(source.Raw, &fields)
		}
		if err != nil {
			return request, errors.New("one of its sources could not be read")
		}
		for _, fault := range dropped {
			if field, ok := errors.AsType[strictjson.FieldError](fault); ok && !reposerver.Carries("spec.source."+field.FieldPath()) {
				return request, fmt.Errorf("one of its sources has the field %s, which syncjob does not know", field.FieldPath())
			}
		}
		// Argo CD removes empty settings from the spec, so they choose no tool. No tool is told of the name.
		typed.Name = ""
		request.Sources, request.Carried = append(request.Sources, *argo.NormalizeSource(&typed)), append(request.Carried, reposerver.EncodeCarried(fields))
	}
	return request, nil
}

// namesCapabilities reports whether a source itself says which cluster to render for.
func namesCapabilities(source argov1.ApplicationSource) bool {
	return source.GetKubeVersionOrDefault("") != "" && len(source.GetAPIVersionsOrDefault(nil)) > 0
}
