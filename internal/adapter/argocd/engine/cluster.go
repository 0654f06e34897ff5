package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	argov1 "github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	"github.com/argoproj/gitops-engine/pkg/utils/kube"
	"github.com/argoproj/gitops-engine/pkg/utils/tracing"
	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/utils/lru"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

const parallelReads = 16

var (
	errUnknownKind = errors.New("the cluster has no such kind")
	// kubectl logs nothing, since its lines can quote a Secret.
	kubectl = &kube.KubectlCmd{Log: logr.Discard(), Tracer: tracing.NopTracer{}}
)

// cluster is a destination. It is always read live: a cache that lagged would judge a wave by the one before.
type cluster struct {
	*argov1.Cluster
	// As in Argo CD, impersonation holds for writes only.
	reader, writer *rest.Config
	objects        dynamic.Interface
	discovery      discovery.DiscoveryInterface
	// resources has the kinds that have been looked up and found.
	resources map[schema.GroupVersionKind]metav1.APIResource
	reads     *reads
}

// reads are the costly reads of destinations that all syncs share. They are made as the reader, who is the same for all.
type reads struct {
	apis   shared[string, *apis]
	marked shared[search, marked]
	schema shared[string, parsedSchema]
	// parsed has the last parsedSchema by server.
	parsed *lru.Cache
}

// connect returns the plan's cluster, with credentials that are fresh.
func (e *Executor) connect(ctx context.Context, plan *v1alpha1.EnginePlan) (*cluster, error) {
	known, config, err := e.credentials(ctx, plan.Server)
	if err != nil {
		return nil, err
	}
	c := &cluster{Cluster: known, reader: config, writer: rest.CopyConfig(config), resources: map[schema.GroupVersionKind]metav1.APIResource{}, reads: &e.reads}
	c.writer.Impersonate.UserName = plan.Impersonate
	if c.objects, err = dynamic.NewForConfig(config); err != nil {
		return nil, err
	}
	c.discovery, err = discovery.NewDiscoveryClientForConfig(config)
	return c, err
}

// reference names an object.
type reference struct {
	kind            schema.GroupVersionKind
	namespace, name string
}

func referenceTo(object *unstructured.Unstructured) reference {
	return reference{object.GroupVersionKind(), object.GetNamespace(), object.GetName()}
}

func (r reference) key() kube.ResourceKey {
	return kube.NewResourceKey(r.kind.Group, r.kind.Kind, r.namespace, r.name)
}

// manages reports whether the cluster's Secret lets Argo CD work in a namespace, or with none.
func (c *cluster) manages(namespace string) bool {
	return len(c.Namespaces) == 0 || slices.Contains(c.Namespaces, namespace) || (namespace == "" && c.ClusterResources)
}

// resource returns the client for a kind in a namespace, or errUnknownKind.
func (c *cluster) resource(client dynamic.Interface, kind schema.GroupVersionKind, namespace string) (dynamic.ResourceInterface, error) {
	api, known := c.resources[kind]
	if !known {
		found, err := kube.ServerResourceForGroupVersionKind(c.discovery, kind, "get")
		if apierrors.IsNotFound(err) {
			return nil, errUnknownKind
		}
		if err != nil {
			return nil, fmt.Errorf("looking up the kind %s: %w", kind.GroupKind(), err)
		}
		api, c.resources[kind] = *found, *found
	}
	return kube.ToResourceInterface(client, &api, kind.GroupVersion().WithResource(api.Name), namespace), nil
}

// resourceAs is resource with a client of its own, for writes.
func (c *cluster) resourceAs(config *rest.Config, kind schema.GroupVersionKind, namespace string) (dynamic.ResourceInterface, error) {
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	return c.resource(client, kind, namespace)
}

type liveObjects map[kube.ResourceKey]*unstructured.Unstructured

// find takes a key from gitops-engine, which gives the destination's namespace even to a kind that has none.
func (l liveObjects) find(key kube.ResourceKey) *unstructured.Unstructured {
	return cmp.Or(l[key], l[kube.NewResourceKey(key.Group, key.Kind, "", key.Name)])
}

// read returns those of the objects that exist. An object that is named twice is read in the first version.
func (c *cluster) read(ctx context.Context, references []reference) (liveObjects, error) {
	var mu sync.Mutex
	live, asked, unknown := liveObjects{}, map[kube.ResourceKey]bool{}, map[schema.GroupVersionKind]bool{}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReads)
	for _, ref := range references {
		if asked[ref.key()] || unknown[ref.kind] || ref.name == "" {
			continue
		}
		client, err := c.resource(c.objects, ref.kind, ref.namespace)
		if unknown[ref.kind] = errors.Is(err, errUnknownKind); unknown[ref.kind] {
			continue
		}
		if err != nil {
			return nil, errors.Join(err, group.Wait())
		}
		asked[ref.key()] = true
		group.Go(func() error {
			object, err := client.Get(ctx, ref.name, metav1.GetOptions{})
			if apierrors.IsNotFound(err) {
				return nil
			}
			if err != nil {
				return fmt.Errorf("reading %s %s: %w", ref.kind.Kind, ref.name, err)
			}
			mu.Lock()
			defer mu.Unlock()
			live[kube.GetResourceKey(object)] = object
			return nil
		})
	}
	return live, group.Wait()
}
