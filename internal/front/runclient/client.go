// Package runclient reads and changes runs with a user's own credentials, for the CLI and its dashboard.
// It knows only syncjob's kinds and does no discovery, so that a command starts at once.
package runclient

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/gentype"
	"k8s.io/client-go/rest"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

type (
	// Syncs is the client of ApplicationSyncs.
	Syncs = gentype.ClientWithList[*v1alpha1.ApplicationSync, *v1alpha1.ApplicationSyncList]
	// Sequences is the client of ApplicationSyncSequences.
	Sequences = gentype.ClientWithList[*v1alpha1.ApplicationSyncSequence, *v1alpha1.ApplicationSyncSequenceList]
	// WriteBacks is the client of ApplicationWriteBacks.
	WriteBacks = gentype.ClientWithList[*v1alpha1.ApplicationWriteBack, *v1alpha1.ApplicationWriteBackList]
)

// Client reaches the runs of a cluster.
type Client struct {
	rest       rest.Interface
	parameters runtime.ParameterCodec
}

// New returns a client. It makes no request.
func New(config *rest.Config) (*Client, error) {
	scheme := runtime.NewScheme()
	if err := v1alpha1.AddToScheme(scheme); err != nil {
		return nil, err
	}
	config = rest.CopyConfig(config)
	config.APIPath, config.GroupVersion, config.QPS = "/apis", &v1alpha1.GroupVersion, -1
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	client, err := rest.RESTClientFor(config)
	if err != nil {
		return nil, fmt.Errorf("connecting to the cluster: %w", err)
	}
	return &Client{rest: client, parameters: runtime.NewParameterCodec(scheme)}, nil
}

// Syncs returns the client of a namespace's ApplicationSyncs. An empty namespace means all.
func (c *Client) Syncs(namespace string) *Syncs {
	return gentype.NewClientWithList("applicationsyncs", c.rest, c.parameters, namespace,
		func() *v1alpha1.ApplicationSync { return &v1alpha1.ApplicationSync{} },
		func() *v1alpha1.ApplicationSyncList { return &v1alpha1.ApplicationSyncList{} })
}

// Sequences returns the client of a namespace's sequences. An empty namespace means all.
func (c *Client) Sequences(namespace string) *Sequences {
	return gentype.NewClientWithList("applicationsyncsequences", c.rest, c.parameters, namespace,
		func() *v1alpha1.ApplicationSyncSequence { return &v1alpha1.ApplicationSyncSequence{} },
		func() *v1alpha1.ApplicationSyncSequenceList { return &v1alpha1.ApplicationSyncSequenceList{} })
}

// WriteBacks returns the client of a namespace's write-backs. An empty namespace means all.
func (c *Client) WriteBacks(namespace string) *WriteBacks {
	return gentype.NewClientWithList("applicationwritebacks", c.rest, c.parameters, namespace,
		func() *v1alpha1.ApplicationWriteBack { return &v1alpha1.ApplicationWriteBack{} },
		func() *v1alpha1.ApplicationWriteBackList { return &v1alpha1.ApplicationWriteBackList{} })
}

// Host returns the address of the API server, to tell people which cluster they are looking at.
func (c *Client) Host() string { return c.rest.Get().URL().Host }
