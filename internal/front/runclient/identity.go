package runclient

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// WhoAmI returns the caller as the API server sees them, for a requester or an approver.
func (c *Client) WhoAmI(ctx context.Context) (*v1alpha1.UserInfo, error) {
	result := c.rest.Post().AbsPath("/apis/authentication.k8s.io/v1/selfsubjectreviews").SetHeader("Content-Type", "application/json").
		Body([]byte(`{"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview"}`)).Do(ctx)
	var review struct {
		Status struct {
			UserInfo v1alpha1.UserInfo `json:"userInfo"`
		} `json:"status"`
	}
	err := decode(result, &review)
	if apierrors.IsUnauthorized(err) {
		return nil, explain(err)
	}
	if err == nil && review.Status.UserInfo.Username == "" {
		err = errors.New("it gave no user name")
	}
	if err != nil {
		return nil, fmt.Errorf("asking the cluster who you are: %w", err)
	}
	return fit(review.Status.UserInfo), nil
}

// fit leaves out what the schema has no room for. To claim less than one is, is always allowed.
func fit(user v1alpha1.UserInfo) *v1alpha1.UserInfo {
	longer := func(limit int) func(string) bool {
		return func(text string) bool { return utf8.RuneCountInString(text) > limit }
	}
	if longer(256)(user.UID) {
		user.UID = ""
	}
	user.Groups = slices.DeleteFunc(user.Groups, longer(256))
	user.Groups = user.Groups[:min(len(user.Groups), 512)]
	maps.DeleteFunc(user.Extra, func(key string, values v1alpha1.ExtraValue) bool {
		return longer(256)(key) || len(values) > 16 || slices.ContainsFunc(values, longer(16384))
	})
	keys := slices.Sorted(maps.Keys(user.Extra))
	for _, key := range keys[min(len(keys), 16):] {
		delete(user.Extra, key)
	}
	return &user
}
