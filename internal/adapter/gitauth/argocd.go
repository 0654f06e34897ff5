package gitauth

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

const secretType = "argocd.argoproj.io/secret-type" //nolint:gosec // It is a label.

// argoCDs follows Argo CD: the repository's Secret for the project, else that for all projects, else the credential
// template with the longest URL.
func (f *Finder) argoCDs(ctx context.Context, request Request) (Access, error) {
	secrets, err := f.Client.Secrets(f.ArgoCDNamespace).List(ctx, metav1.ListOptions{LabelSelector: secretType + " in (repository, repo-creds)"})
	if apierrors.IsForbidden(err) {
		return Access{Origin: "no credentials, as the controller lacks the role syncjob-write-back-secrets to read Argo CD's"}, nil
	}
	if err != nil {
		return Access{}, fmt.Errorf("reading Argo CD's repository Secrets: %w", err)
	}
	best, bestRank := -1, 0
	for i, secret := range secrets.Items {
		if rank := rank(secret.Data, secret.Labels[secretType] == "repository", request); rank > bestRank {
			best, bestRank = i, rank
		}
	}
	if best < 0 {
		return Access{Origin: "no credentials, as none are configured for it"}, nil
	}
	found, name := keys(secrets.Items[best].Data), secrets.Items[best].Name
	access := found.access(fmt.Sprintf("Argo CD's Secret %q", name))
	if access.Git.Password == "" && access.Git.SSHKey == nil && access.Git.ClientKey == nil {
		return Access{}, fmt.Errorf("%w: %s has neither a password nor an SSH key; GitHub Apps and cloud identities are not supported", ErrUnusable, access.Origin)
	}
	return access, nil
}

// rank is higher for a Secret that Argo CD would prefer, and 0 for one that it would not use.
func rank(found keys, repository bool, request Request) int {
	const exact = 1 << 20
	url, project := found.text("url"), found.text("project")
	identity := found.bytes("password", "sshPrivateKey", "tlsClientCertKey", "githubAppPrivateKey", "gcpServiceAccountKey", "bearerToken")
	if kind := found.text("type"); identity == nil || (kind != "" && kind != "git") || !request.Remote.Under(url) || (project != "" && project != request.Project) {
		return 0
	}
	if !repository {
		return len(url)
	}
	if own, err := vcs.ParseRemote(url); err != nil || own.Key() != request.Remote.Key() {
		return 0
	}
	return exact + len(project)
}
