package authorizer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"syncjob.argoproj.io/syncjob/internal/decide/access"
)

// New returns an authorizer that follows the admission policies in the manager's cache.
func New(ctx context.Context, manager ctrl.Manager) (*Authorizer, error) {
	if err := errors.Join(admissionv1.AddToScheme(manager.GetScheme()), authorizationv1.AddToScheme(manager.GetScheme())); err != nil {
		return nil, err
	}
	// The cache would only retry in silence.
	if err := manager.GetAPIReader().List(ctx, &admissionv1.ValidatingAdmissionPolicyList{}, client.Limit(1)); err != nil {
		return nil, fmt.Errorf("reading the admission policies (bind the ClusterRole syncjob-admission-reader, or set --authorization=none): %w", err)
	}
	for _, kind := range policyKinds() {
		if _, err := manager.GetCache().GetInformer(ctx, kind); err != nil {
			return nil, fmt.Errorf("watching the admission policies: %w", err)
		}
	}
	return &Authorizer{manager.GetClient()}, nil
}

func policyKinds() []client.Object {
	return []client.Object{&admissionv1.ValidatingAdmissionPolicy{}, &admissionv1.ValidatingAdmissionPolicyBinding{}}
}

// Watch makes a controller look at all its unfinished work when a policy changes.
func (a *Authorizer) Watch(controller *builder.Builder, unfinished handler.MapFunc) *builder.Builder {
	if a == nil {
		return controller
	}
	ours := predicate.NewPredicateFuncs(func(object client.Object) bool { return slices.Contains(access.Policies, object.GetName()) })
	for _, kind := range policyKinds() {
		controller = controller.Watches(kind, handler.EnqueueRequestsFromMapFunc(unfinished), builder.WithPredicates(ours))
	}
	return controller
}

// Rights returns the state of the policies, with no question answered yet.
func (a *Authorizer) Rights(ctx context.Context) (*access.Rights, error) {
	return a.RightsUnder(ctx, access.Policies...)
}

// RightsUnder is Rights for objects that other policies vouch for.
func (a *Authorizer) RightsUnder(ctx context.Context, policies ...string) (*access.Rights, error) {
	if a == nil {
		return nil, nil
	}
	rights := &access.Rights{}
	for _, name := range policies {
		var policy admissionv1.ValidatingAdmissionPolicy
		var binding admissionv1.ValidatingAdmissionPolicyBinding
		for _, part := range []struct {
			kind   string
			object client.Object
		}{{"ValidatingAdmissionPolicy", &policy}, {"ValidatingAdmissionPolicyBinding", &binding}} {
			err := a.client.Get(ctx, client.ObjectKey{Name: name}, part.object)
			if apierrors.IsNotFound(err) {
				return &access.Rights{Missing: fmt.Sprintf("the %s %s is missing", part.kind, name)}, nil
			}
			if err != nil {
				return nil, fmt.Errorf("reading the admission policies: %w", err)
			}
			if created := part.object.GetCreationTimestamp(); created.After(rights.Since) {
				rights.Since = created.Time
			}
		}
		if flaw := flawOf(&policy, &binding); flaw != "" {
			return &access.Rights{Missing: fmt.Sprintf("the admission policy %s %s", name, flaw)}, nil
		}
	}
	return rights, nil
}

// flawOf says why a policy that exists could let a request through, or is empty.
func flawOf(policy *admissionv1.ValidatingAdmissionPolicy, binding *admissionv1.ValidatingAdmissionPolicyBinding) string {
	selective := func(match *admissionv1.MatchResources) bool {
		return match != nil && (len(match.ExcludeResourceRules) > 0 ||
			slices.ContainsFunc([]*metav1.LabelSelector{match.NamespaceSelector, match.ObjectSelector}, func(selector *metav1.LabelSelector) bool {
				return selector != nil && len(selector.MatchLabels)+len(selector.MatchExpressions) > 0
			}))
	}
	switch match := binding.Spec.MatchResources; {
	case binding.Spec.PolicyName != policy.Name:
		return "is not the one that its binding names"
	case !slices.Contains(binding.Spec.ValidationActions, admissionv1.Deny):
		return "is bound without the action Deny"
	case ptr.Deref(policy.Spec.FailurePolicy, admissionv1.Fail) != admissionv1.Fail:
		return "has the failurePolicy Ignore"
	case selective(policy.Spec.MatchConstraints), selective(match), match != nil && len(match.ResourceRules) > 0:
		return "is limited to some runs"
	default:
		return ""
	}
}
