package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	versionclient "github.com/argoproj/argo-cd/v2/pkg/apiclient/version"
	"google.golang.org/protobuf/types/known/emptypb"
	"k8s.io/apimachinery/pkg/util/version"
)

// number is the major, minor and patch number of an Argo CD release.
type number [3]uint

func (n number) String() string { return fmt.Sprintf("%d.%d.%d", n[0], n[1], n[2]) }

var (
	// libraries is the release whose libraries the engine is built from.
	libraries = number{2, 14, 21}
	// newestKnown is the last release whose sync the engine has been compared with. The tests in release_test.go fail
	// when the sandbox runs a later one.
	newestKnown = number{3, 6, 7}
	// unstamped is what Argo CD reports if it was built without its Makefile.
	unstamped = number{99, 99, 99}
)

// These are the changes to a sync since the libraries' release, each with the first release that is known to have it.
var (
	annotationTracking    = number{3, 0}
	statusIgnored         = number{3, 0}
	markRenewed           = number{3, 0}
	newerHealthChecks     = number{3, 0}
	fieldMigration        = number{3, 1}
	cronJobHealth         = number{3, 2}
	kustomizeVersionList  = number{3, 2}
	sealedSecretHealth    = number{3, 3}
	onlyIgnoredFieldsKept = number{3, 3}
	fullKubeVersion       = number{3, 3, 3}
	pausedClusters        = number{3, 4}
	autoscalerHealth      = number{3, 5}
	resourceSelectors     = number{3, 6}
	ignoreAnnotation      = number{3, 6}
	serverSideDiffImplied = number{3, 6}
	plainServerSideApply  = number{3, 6}
	optionsOfLiveObjects  = number{3, 6}
	restartPolicyIgnored  = number{3, 6}
	checkMayDecline       = number{3, 6}
)

// release is the Argo CD that is installed, whose sync the engine must imitate.
type release struct {
	number
	// guessed is set if Argo CD does not say its version.
	guessed bool
}

func (r release) has(change number) bool { return slices.Compare(r.number[:], change[:]) >= 0 }

// mayReadUnknownSettings is false if the release is sure to ignore a key that the engine does not know.
func (r release) mayReadUnknownSettings() bool {
	return r.guessed || slices.Compare(r.number[:], newestKnown[:]) > 0
}

// mayJudgeUnknownKinds is true from the next minor release on, since each of those brings health checks for more kinds.
func (r release) mayJudgeUnknownKinds() bool {
	return r.has(number{newestKnown[0], newestKnown[1] + 1})
}

// kubeVersion is the cluster's version as this release gives it to Helm, Kustomize and plugins.
func (r release) kubeVersion(cluster *apis) (string, error) {
	if !r.has(fullKubeVersion) {
		return cluster.version.Major + "." + cluster.version.Minor, nil
	}
	// This drops a vendor's suffix, as in v1.34.2-gke.100.
	parsed, err := version.ParseGeneric(cluster.version.GitVersion)
	if err != nil {
		return "", fmt.Errorf("reading the version of the cluster: %w", err)
	}
	return "v" + parsed.String(), nil
}

func (e *Executor) readRelease(ctx context.Context) (release, error) {
	ctx, cancel := context.WithTimeout(ctx, e.options.RepoServer.Timeout)
	defer cancel()
	connection, err := e.repos.Dial(ctx)
	if err != nil {
		return release{}, err
	}
	defer func() { _ = connection.Close() }()
	said, err := versionclient.NewVersionServiceClient(connection).Version(ctx, &emptypb.Empty{})
	if err != nil {
		return release{}, fmt.Errorf("asking the repo server for its version: %w", err)
	}
	if parsed, err := version.ParseGeneric(said.Version); err == nil {
		if n := (number{parsed.Major(), parsed.Minor(), parsed.Patch()}); n != unstamped {
			return release{number: n}, nil
		}
	}
	return e.guessRelease(ctx)
}

// guessRelease tells Argo CD 3 from 2 by a field that 3.0 added to the Application's schema, which needs no rights to read.
func (e *Executor) guessRelease(ctx context.Context) (release, error) {
	schema, err := e.client.Discovery().RESTClient().Get().AbsPath("/openapi/v3/apis", applications.Group, applications.Version).
		SetHeader("Accept", "application/json").DoRaw(ctx)
	switch {
	case err != nil:
		return release{}, fmt.Errorf("reading the schema of Applications: %w", err)
	case bytes.Contains(schema, []byte(`"ignoreMissingComponents"`)):
		return release{newestKnown, true}, nil
	case bytes.Contains(schema, []byte(`"managedNamespaceMetadata"`)):
		return release{libraries, true}, nil
	default:
		return release{}, errors.New("the repo server does not say its version, and the API server publishes no schema of Applications")
	}
}
