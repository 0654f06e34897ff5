// Package access decides who may do what. It has no client: a decision puts its questions to Rights, and is made again
// once they are answered.
package access

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// The resources that questions are about.
var (
	Applications    = schema.GroupResource{Group: "argoproj.io", Resource: "applications"}
	ServiceAccounts = schema.GroupResource{Resource: "serviceaccounts"}
	Secrets         = schema.GroupResource{Resource: "secrets"}
	// trusted exists only in RBAC. Its group is apart, so that a wildcard on syncjob's own does not grant it.
	trusted = schema.GroupResource{Group: "admission.syncjob.argoproj.io", Resource: "runs"}
)

// Permission is a verb on an object in the run's namespace.
type Permission struct {
	Verb string
	schema.GroupResource
	Name string
}

// Question asks whether a user has a permission.
type Question struct {
	User *v1alpha1.UserInfo
	Permission
}

type questionKey struct {
	user string
	Permission
}

// Rights is what one pass knows of authorization in one namespace. A nil Rights enforces nothing.
type Rights struct {
	// Missing says why the admission policies are not in force. It is empty if they are.
	Missing string
	// Since is when the last of the policies was created.
	Since time.Time
	// Err is set if questions could not be answered. Those count as refused.
	Err error

	answers map[questionKey]bool
	open    map[questionKey]Question
}

// May reports whether a user has a permission. A nil user is anonymous: admission has checked the caller instead.
//
// A question without an answer is noted and counts as allowed, so that one decision brings up all of its questions.
// Nothing may follow from a decision that has left questions open.
func (r *Rights) May(user *v1alpha1.UserInfo, verb string, resource schema.GroupResource, name string) bool {
	if r == nil || user == nil {
		return true
	}
	question := Question{user, Permission{verb, resource, name}}
	key := r.keyOf(question)
	if allowed, answered := r.answers[key]; answered || r.Err != nil {
		return allowed
	}
	r.open[key] = question
	return true
}

// Open returns the questions that have no answer yet.
func (r *Rights) Open() []Question {
	if r == nil || r.Err != nil {
		return nil
	}
	return slices.Collect(maps.Values(r.open))
}

// Answer settles a question.
func (r *Rights) Answer(question Question, allowed bool) {
	key := r.keyOf(question)
	r.answers[key] = allowed
	delete(r.open, key)
}

func (r *Rights) keyOf(question Question) questionKey {
	if r.answers == nil {
		r.answers, r.open = map[questionKey]bool{}, map[questionKey]Question{}
	}
	identity, _ := json.Marshal(question.User) // API values always encode.
	return questionKey{string(identity), question.Permission}
}

// MaySync reports whether a user may sync an Application without anybody's approval. override is true for a revision
// that is not the Application's own.
func (r *Rights) MaySync(user *v1alpha1.UserInfo, app string, override bool) bool {
	return r.May(user, v1alpha1.VerbSync, Applications, app) && (!override || r.May(user, v1alpha1.VerbOverride, Applications, app))
}

// Lacks names the verb for want of which MaySync is false.
func (r *Rights) Lacks(user *v1alpha1.UserInfo, app string) string {
	if r.May(user, v1alpha1.VerbSync, Applications, app) {
		return v1alpha1.VerbOverride
	}
	return v1alpha1.VerbSync
}

// Trusted reports whether admission takes a service account for the controller.
func (r *Rights) Trusted(namespace, account string) bool {
	return r != nil && r.May(ServiceAccount(namespace, account), "control", trusted, "")
}

// ServiceAccount returns the identity that the API server gives an account.
func ServiceAccount(namespace, name string) *v1alpha1.UserInfo {
	return &v1alpha1.UserInfo{
		Username: "system:serviceaccount:" + namespace + ":" + name,
		Groups:   []string{"system:serviceaccounts", "system:serviceaccounts:" + namespace, "system:authenticated"},
	}
}
