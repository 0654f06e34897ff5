package harness

import (
	"fmt"
	"strings"

	. "github.com/onsi/gomega"
	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"syncjob.argoproj.io/syncjob/test/sandbox"
)

// User returns a new user who has the shipped ClusterRoles, such as syncjob-syncer, in the namespace.
// The name gets the namespace as a suffix.
func (e *Env) User(name string, roles ...string) *sandbox.User {
	e.T.Helper()
	user, err := e.Cluster.AddUser(name + "@" + e.Namespace)
	e.Must(err)
	for _, role := range roles {
		var shipped rbacv1.ClusterRole
		e.Must(e.Cluster.Client.Get(e.Ctx, client.ObjectKey{Name: role}, &shipped))
		e.bind(user, "ClusterRole", role, shipped.Rules[len(shipped.Rules)-1])
	}
	return user
}

// As returns the environment in which the user creates runs, as their requester, and patches objects.
func (e *Env) As(user *sandbox.User) *Env {
	acting := *e
	acting.actor = user
	return &acting
}

// Client returns the client of the user that As has chosen, or else the administrator's.
func (e *Env) Client() client.Client {
	if e.actor != nil {
		return e.actor.Client
	}
	return e.Cluster.Client
}

// Grant gives a user verbs, separated by commas, on a resource such as applications.argoproj.io: on the named objects,
// or on all in the namespace. It returns the name of the binding.
func (e *Env) Grant(user *sandbox.User, verbs, resource string, names ...string) string {
	e.T.Helper()
	resource, group, _ := strings.Cut(resource, ".")
	rule := rbacv1.PolicyRule{Verbs: strings.Split(verbs, ","), APIGroups: []string{group}, Resources: []string{resource}, ResourceNames: names}
	role := &rbacv1.Role{ObjectMeta: metav1.ObjectMeta{Namespace: e.Namespace, GenerateName: "grant-"}, Rules: []rbacv1.PolicyRule{rule}}
	e.Must(e.Cluster.Client.Create(e.Ctx, role))
	return e.bind(user, "Role", role.Name, rule)
}

// bind returns once the authorizer, which has a cache, honours one of the role's rules.
func (e *Env) bind(user *sandbox.User, kind, role string, rule rbacv1.PolicyRule) string {
	e.T.Helper()
	binding := &rbacv1.RoleBinding{
		ObjectMeta: metav1.ObjectMeta{Namespace: e.Namespace, GenerateName: "binding-"},
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: kind, Name: role},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: user.Name}},
	}
	e.Must(e.Cluster.Client.Create(e.Ctx, binding))
	e.Eventually(func() bool { return e.may(user, rule) }).Should(BeTrue(), fmt.Sprint(user.Name, " never got ", role))
	return binding.Name
}

// Revoke takes back what Grant gave.
func (e *Env) Revoke(user *sandbox.User, binding string) {
	e.T.Helper()
	var bound rbacv1.RoleBinding
	var role rbacv1.Role
	e.Must(e.Cluster.Client.Get(e.Ctx, e.Key(binding), &bound))
	e.Must(e.Cluster.Client.Get(e.Ctx, e.Key(bound.RoleRef.Name), &role))
	e.Must(e.Cluster.Client.Delete(e.Ctx, &bound))
	e.Eventually(func() bool { return e.may(user, role.Rules[0]) }).Should(BeFalse())
}

func (e *Env) may(user *sandbox.User, rule rbacv1.PolicyRule) bool {
	resource, subresource, _ := strings.Cut(rule.Resources[0], "/")
	attributes := &authorizationv1.ResourceAttributes{
		Namespace: e.Namespace, Verb: rule.Verbs[0], Group: rule.APIGroups[0], Resource: resource, Subresource: subresource,
	}
	if len(rule.ResourceNames) > 0 {
		attributes.Name = rule.ResourceNames[0]
	}
	review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: attributes}}
	e.Must(user.Client.Create(e.Ctx, review))
	return review.Status.Allowed
}
