//go:build gitea

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	sdk "code.gitea.io/sdk/gitea"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/test/gitea"
	"syncjob.argoproj.io/syncjob/test/harness"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

// giteaLabel is on the tests that need Gitea.
const giteaLabel label = "gitea"

// startGitea also makes Argo CD trust its host key.
var startGitea = sync.OnceValues(func() (*gitea.Server, error) {
	ctx := context.Background()
	forge, err := gitea.Start(ctx, filepath.Join(cluster.Dir, "gitea"))
	if err != nil {
		return nil, err
	}
	cluster.OnStop(forge.Stop)
	return forge, argo.TrustHosts(ctx, forge.KnownHosts)
})

// forgeEnv is a namespace with a private repository on Gitea, which Argo CD can read over HTTP and SSH.
type forgeEnv struct {
	*env
	forge *gitea.Server
	gitea.Repo
}

// newForgeEnv leaves starting the controller to the test. That may read the Secrets of the test's namespace.
func newForgeEnv(t *testing.T, executor string, content files) *forgeEnv {
	e := &forgeEnv{env: newEnv(t, executor, giteaLabel)}
	var err error
	e.forge, err = startGitea()
	e.Must(err)
	e.Repo, err = e.forge.CreateRepo(e.Namespace, content)
	e.Must(err)
	e.Must(cluster.GrantSecrets(e.Ctx, e.Namespace))
	for scheme, keys := range map[string]files{
		"http": {"url": e.HTTPURL, "username": e.forge.Username, "password": e.forge.Token},
		"ssh":  {"url": e.SSHURL, "sshPrivateKey": string(e.forge.SSHPrivateKey)},
	} {
		e.Must(cluster.Client.Create(e.Ctx, &corev1.Secret{StringData: keys, ObjectMeta: metav1.ObjectMeta{
			Namespace: sandbox.Namespace, Name: e.Namespace + "-" + scheme, Labels: map[string]string{"argocd.argoproj.io/secret-type": "repository"},
		}}))
	}
	return e
}

func servedForgeEnv(t *testing.T, content files, flags ...string) *forgeEnv {
	e := newForgeEnv(t, "operation", content)
	e.start(append(flags, "--health-settle=200ms")...)
	t.Cleanup(e.leaksNothing)
	return e
}

func (e *forgeEnv) leaksNothing() {
	public := e.Controller.Log() + e.Kubectl("get", "appwb,appsync,events", "-o", "json")
	key, _ := json.Marshal(strings.Split(string(e.forge.SSHPrivateKey), "\n")[3])
	for _, secret := range []string{e.forge.Token, e.forge.Password, strings.Trim(string(key), `"`)} {
		e.Expect(strings.Contains(public, secret)).To(BeFalse(), "a credential is in a log, a status or an event")
	}
}

func (e *forgeEnv) secret(name string, kind corev1.SecretType, keys files) {
	e.T.Helper()
	e.Must(cluster.Client.Create(e.Ctx, &corev1.Secret{Type: kind, StringData: keys, ObjectMeta: metav1.ObjectMeta{Namespace: e.Namespace, Name: name}}))
}

func (e *forgeEnv) tip(branch string) string {
	e.T.Helper()
	commit, err := e.forge.Head(e.Name, branch)
	e.Must(err)
	return commit
}

func (e *forgeEnv) file(name string) string {
	e.T.Helper()
	content, err := e.forge.File(e.Name, "main", name)
	e.Must(err)
	return content
}

func (e *forgeEnv) commitTo(branch string, content files) string {
	e.T.Helper()
	commit, err := e.forge.CommitTo(e.Name, branch, content)
	e.Must(err)
	return commit
}

// propose asks for a tag in the chart's values by pull request. fields are further entries of the spec.
func (e *forgeEnv) propose(app, tag, fields string) *harness.WriteBack {
	e.T.Helper()
	return e.Write(app, "edits: [{file: values.yaml, set: {image.tag: %q}}], pullRequest: {provider: Gitea}, %s", tag, fields)
}

// request waits until a run's request is open.
func (e *forgeEnv) request(run *harness.WriteBack) *api.PullRequestStatus {
	e.T.Helper()
	return run.Await(api.PhaseRunning, api.ReasonWaitingForMerge).PullRequest
}

func (e *forgeEnv) pull(request *api.PullRequestStatus) *sdk.PullRequest {
	e.T.Helper()
	pull, _, err := e.forge.Client.GetPullRequest(e.forge.Username, e.Name, request.Number)
	e.Must(err)
	return pull
}

func (e *forgeEnv) merge(request *api.PullRequestStatus, method string) string {
	e.T.Helper()
	commit, err := e.forge.Merge(e.Name, request.Number, method)
	e.Must(err)
	return commit
}

// withdrawn checks that a request is closed with one comment, and that its branch is gone.
func (e *forgeEnv) withdrawn(request *api.PullRequestStatus, cause string) {
	e.T.Helper()
	e.Expect(e.pull(request)).To(And(HaveField("State", sdk.StateClosed), HaveField("HasMerged", false)))
	comments, _, err := e.forge.Client.ListIssueComments(e.forge.Username, e.Name, request.Number, sdk.ListIssueCommentOptions{})
	e.Expect(comments, err).To(ConsistOf(HaveField("Body", ContainSubstring(cause))))
	e.Eventually(func() error {
		_, err := e.forge.Head(e.Name, request.Branch)
		return err
	}).Should(HaveOccurred(), fmt.Sprint(request.Branch, " is still there"))
}
