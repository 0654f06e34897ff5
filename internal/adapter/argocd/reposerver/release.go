package reposerver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	versionclient "github.com/argoproj/argo-cd/v2/pkg/apiclient/version"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
	"k8s.io/apimachinery/pkg/util/version"
	versioninfo "k8s.io/apimachinery/pkg/version"
)

// Release is the major, minor and patch number of an Argo CD release.
type Release [3]uint

func (r Release) String() string { return fmt.Sprintf("%d.%d.%d", r[0], r[1], r[2]) }

// AtLeast reports whether it is the other release or a later one.
func (r Release) AtLeast(other Release) bool { return slices.Compare(r[:], other[:]) >= 0 }

var (
	// Libraries is the release whose libraries syncjob is built from.
	Libraries = Release{2, 14, 21}
	// NewestKnown is the last release that syncjob has been compared with. The engine's tests fail when the sandbox runs a
	// later one.
	NewestKnown = Release{3, 6, 7}
	// unstamped is what Argo CD reports if it was built without its Makefile.
	unstamped = Release{99, 99, 99}

	// choosesKustomize is the first release whose repo server chooses the version of Kustomize by itself.
	choosesKustomize = Release{3, 2}
	fullKubeVersion  = Release{3, 3, 3}
)

// KubeVersion is a cluster's version as this release gives it to Helm, Kustomize and plugins.
func (r Release) KubeVersion(cluster *versioninfo.Info) (string, error) {
	if !r.AtLeast(fullKubeVersion) {
		return cluster.Major + "." + cluster.Minor, nil
	}
	// This drops a vendor's suffix, as in v1.34.2-gke.100.
	parsed, err := version.ParseGeneric(cluster.GitVersion)
	if err != nil {
		return "", fmt.Errorf("reading the version of the cluster: %w", err)
	}
	return "v" + parsed.String(), nil
}

// Release asks the repo server which release it is. That is guessed if it does not say.
func (c *Client) Release(ctx context.Context) (release Release, guessed bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	connection, err := c.Dial(ctx)
	if err != nil {
		return release, false, err
	}
	defer func() { _ = connection.Close() }()
	said, err := versionclient.NewVersionServiceClient(connection).Version(ctx, &emptypb.Empty{})
	if err != nil && status.Code(err) != codes.Unimplemented {
		return release, false, fmt.Errorf("asking the repo server for its version: %w", err)
	}
	if parsed, err := version.ParseGeneric(said.GetVersion()); err == nil {
		if release = (Release{parsed.Major(), parsed.Minor(), parsed.Patch()}); release != unstamped {
			return release, false, nil
		}
	}
	release, err = c.guessRelease(ctx)
	return release, true, err
}

// guessRelease tells Argo CD 3 from 2 by a field that 3.0 added to the Application's schema, which needs no rights to read.
func (c *Client) guessRelease(ctx context.Context) (Release, error) {
	schema, err := c.cluster.Discovery().RESTClient().Get().AbsPath("/openapi/v3/apis/argoproj.io/v1alpha1").SetHeader("Accept", "application/json").DoRaw(ctx)
	switch {
	case err != nil:
		return Release{}, fmt.Errorf("reading the schema of Applications: %w", err)
	case bytes.Contains(schema, []byte(`"ignoreMissingComponents"`)):
		return NewestKnown, nil
	case bytes.Contains(schema, []byte(`"managedNamespaceMetadata"`)):
		return Libraries, nil
	default:
		return Release{}, errors.New("the repo server does not say its version, and the API server publishes no schema of Applications")
	}
}
