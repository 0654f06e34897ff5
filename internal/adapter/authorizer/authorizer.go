// Package authorizer answers the questions of package access through the Kubernetes API.
package authorizer

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"syncjob.argoproj.io/syncjob/internal/decide/access"
)

const reviewsAtOnce = 8

// Authorizer finds out what people may do. A nil Authorizer enforces nothing.
type Authorizer struct{ client client.Client }

// Decide calls decide until it leaves no question open. Only the last call's result may be used. If questions cannot be
// answered, the last call sees that in rights.Err, and Decide returns it.
//
// No answer outlives the rights, so a right that was taken away holds for no later pass.
func (a *Authorizer) Decide(ctx context.Context, namespace string, rights *access.Rights, decide func()) error {
	for decide(); len(rights.Open()) > 0; decide() {
		questions := rights.Open()
		answers := make([]bool, len(questions))
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(reviewsAtOnce)
		for i, question := range questions {
			group.Go(func() (err error) {
				answers[i], err = a.review(ctx, namespace, question)
				return err
			})
		}
		if rights.Err = group.Wait(); rights.Err != nil {
			decide()
			return rights.Err
		}
		for i, question := range questions {
			rights.Answer(question, answers[i])
		}
	}
	return nil
}

func (a *Authorizer) review(ctx context.Context, namespace string, question access.Question) (bool, error) {
	user := question.User
	review := &authorizationv1.LocalSubjectAccessReview{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace},
		Spec: authorizationv1.SubjectAccessReviewSpec{
			User: user.Username, UID: user.UID, Groups: user.Groups, Extra: map[string]authorizationv1.ExtraValue{},
			ResourceAttributes: &authorizationv1.ResourceAttributes{
				Namespace: namespace, Verb: question.Verb, Group: question.Group, Resource: question.Resource, Name: question.Name,
			},
		},
	}
	for key, values := range user.Extra {
		review.Spec.Extra[key] = authorizationv1.ExtraValue(values)
	}
	if err := a.client.Create(ctx, review); err != nil {
		return false, fmt.Errorf("asking whether %q may %s %s %q: %w", user.Username, question.Verb, question.Resource, question.Name, err)
	}
	return review.Status.Allowed, nil
}
