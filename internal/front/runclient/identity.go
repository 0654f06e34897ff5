package runclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/access"
)

// WhoAmI returns the caller as the API server sees them, for a requester or an approver.
func (c *Client) WhoAmI(ctx context.Context) (*v1alpha1.UserInfo, error) {
	var review struct {
		Status struct {
			UserInfo v1alpha1.UserInfo `json:"userInfo"`
		} `json:"status"`
	}
	err := c.review(ctx, "authentication.k8s.io/v1", "SelfSubjectReview", map[string]any{}, &review)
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

// May asks whether the caller has a permission in a namespace.
func (c *Client) May(ctx context.Context, namespace string, permission access.Permission) (bool, error) {
	question := authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: &authorizationv1.ResourceAttributes{
		Namespace: namespace, Verb: permission.Verb, Group: permission.Group, Resource: permission.Resource, Name: permission.Name,
	}}
	var review authorizationv1.SelfSubjectAccessReview
	err := c.review(ctx, "authorization.k8s.io/v1", "SelfSubjectAccessReview", map[string]any{"spec": question}, &review)
	return review.Status.Allowed, err
}

// review asks the API server a question about the caller.
func (c *Client) review(ctx context.Context, apiVersion, kind string, question map[string]any, answer any) error {
	question["apiVersion"], question["kind"] = apiVersion, kind
	body, err := json.Marshal(question)
	if err != nil {
		return err
	}
	return decode(c.rest.Post().AbsPath("/apis", apiVersion, strings.ToLower(kind)+"s").SetHeader("Content-Type", "application/json").Body(body).Do(ctx), answer)
}
