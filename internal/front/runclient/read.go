package runclient

import (
	"context"
	"encoding/json"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

const pageSize = 500

// Get reads a run of one of Kinds.
func (c *Client) Get(ctx context.Context, kind, namespace, name string) (run Run, err error) {
	switch kind {
	case v1alpha1.SyncKind:
		run.Sync, err = c.Syncs(namespace).Get(ctx, name, metav1.GetOptions{})
	case v1alpha1.WriteBackKind:
		run.WriteBack, err = c.WriteBacks(namespace).Get(ctx, name, metav1.GetOptions{})
	default:
		run.Sequence, err = c.Sequences(namespace).Get(ctx, name, metav1.GetOptions{})
	}
	return run, explain(err)
}

// Each visits the runs of a kind, a page at a time, and returns the resourceVersion of the list.
// An empty namespace means all.
func (c *Client) Each(ctx context.Context, kind, namespace string, options metav1.ListOptions, visit func(Run)) (string, error) {
	options.Limit = pageSize
	for {
		page, err := c.page(ctx, kind, namespace, options)
		if err != nil {
			return "", explain(err)
		}
		// Each item is copied out, so that one which is kept does not keep its page.
		if err := meta.EachListItemWithAlloc(page, func(item runtime.Object) error {
			run, _ := runOf(item)
			visit(run)
			return nil
		}); err != nil {
			return "", err
		}
		if options.Continue = page.GetContinue(); options.Continue == "" {
			return page.GetResourceVersion(), nil
		}
	}
}

type list interface {
	metav1.ListInterface
	runtime.Object
}

func (c *Client) page(ctx context.Context, kind, namespace string, options metav1.ListOptions) (list, error) {
	switch kind {
	case v1alpha1.SyncKind:
		return c.Syncs(namespace).List(ctx, options)
	case v1alpha1.WriteBackKind:
		return c.WriteBacks(namespace).List(ctx, options)
	default:
		return c.Sequences(namespace).List(ctx, options)
	}
}

// Served decodes the server's answer to a GET of a path, such as /version.
func (c *Client) Served(ctx context.Context, path string, into any) error {
	return decode(c.rest.Get().AbsPath(path).Do(ctx), into)
}

// decode reads an answer of a kind that the client's scheme does not have.
func decode(result rest.Result, into any) error {
	if err := result.Error(); err != nil {
		return err
	}
	data, _ := result.Raw() // Error had the same, with the server's message.
	return json.Unmarshal(data, into)
}
