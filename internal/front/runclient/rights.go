package runclient

import (
	"context"
	"encoding/json"

	"syncjob.argoproj.io/syncjob/internal/decide/access"
)

// May asks whether the caller has a permission in a namespace.
func (c *Client) May(ctx context.Context, namespace string, permission access.Permission) (bool, error) {
	question, err := json.Marshal(map[string]any{
		"apiVersion": "authorization.k8s.io/v1", "kind": "SelfSubjectAccessReview",
		"spec": map[string]any{"resourceAttributes": map[string]string{
			"namespace": namespace, "verb": permission.Verb, "group": permission.Group, "resource": permission.Resource, "name": permission.Name,
		}},
	})
	if err != nil {
		return false, err
	}
	var review struct {
		Status struct {
			Allowed bool `json:"allowed"`
		} `json:"status"`
	}
	err = decode(c.rest.Post().AbsPath("/apis/authorization.k8s.io/v1/selfsubjectaccessreviews").SetHeader("Content-Type", "application/json").Body(question).Do(ctx), &review)
	return review.Status.Allowed, err
}
