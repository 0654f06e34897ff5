package harness

import (
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// handle is what a test can do with an object of any of syncjob's kinds.
type handle[T any, Pointer interface {
	*T
	client.Object
}] struct {
	Name string
	env  *Env
}

// Object returns a reference to the object.
func (h *handle[T, Pointer]) Object() Pointer {
	object := Pointer(new(T))
	object.SetNamespace(h.env.Namespace)
	object.SetName(h.Name)
	return object
}

// Get reads the object.
func (h *handle[T, Pointer]) Get() Pointer {
	h.env.T.Helper()
	object := h.Object()
	h.env.Must(h.env.Cluster.Client.Get(h.env.Ctx, h.env.Key(h.Name), object))
	return object
}

// Exists reports whether the object is still stored.
func (h *handle[T, Pointer]) Exists() bool {
	return !apierrors.IsNotFound(h.env.Cluster.Client.Get(h.env.Ctx, h.env.Key(h.Name), h.Object()))
}

// Set merges fields, in YAML's flow style, into the spec.
func (h *handle[T, Pointer]) Set(fields string) {
	h.env.T.Helper()
	h.env.Must(h.env.Patch(h.Object(), "spec: {"+fields+"}"))
}

// Delete deletes the object, and does not wait.
func (h *handle[T, Pointer]) Delete() {
	h.env.T.Helper()
	h.env.Must(h.env.Cluster.Client.Delete(h.env.Ctx, h.Object()))
}
