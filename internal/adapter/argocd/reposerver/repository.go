package reposerver

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/argoproj/argo-cd/v2/common"
	argov1 "github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	"github.com/argoproj/argo-cd/v2/util/git"
	"google.golang.org/protobuf/encoding/protowire"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// newerKeys are the keys of a repository's Secret that the libraries do not read, each with its field in a Repository.
var newerKeys = []struct {
	name   string
	field  protowire.Number
	encode func(protowire.Number, string) []byte
}{
	{"useAzureWorkloadIdentity", 24, encodeBool},
	{"bearerToken", 25, encodeString},
	{"insecureOCIForceHttp", 26, encodeBool},
	{"depth", 27, encodeNumber},
	{"azureServicePrincipalClientId", 29, encodeString},
	{"azureServicePrincipalClientID", 29, encodeString},
	{"azureServicePrincipalClientSecret", 30, encodeString},
	{"azureServicePrincipalTenantId", 31, encodeString},
	{"azureServicePrincipalTenantID", 31, encodeString},
	{"azureActiveDirectoryEndpoint", 32, encodeString},
}

// CarriesKey reports whether a newer key of a repository's Secret is passed on.
func CarriesKey(name string) bool {
	for _, key := range newerKeys {
		if key.name == name {
			return true
		}
	}
	return false
}

// repository returns a repository with its credentials, and the encoded fields of it that the libraries lack.
func (c *Client) repository(ctx context.Context, url, project string) (*argov1.Repository, []byte, error) {
	repository, err := c.DB.GetRepository(ctx, url, project)
	if err != nil {
		return nil, nil, err
	}
	secrets, err := c.Secrets()
	return repository, encodeNewerKeys(secrets, repository), err
}

// Secrets are those of Argo CD's namespace. They come from the libraries' cache, and must not be changed.
func (c *Client) Secrets() ([]*corev1.Secret, error) {
	lister, err := c.Settings.GetSecretsLister()
	if err != nil {
		return nil, err
	}
	return lister.Secrets(c.namespace).List(labels.Everything())
}

// IsSecretOf reports whether a Secret is that of a repository, or a template for its credentials.
func IsSecretOf(secret *corev1.Secret, url string) bool {
	kind, own := secret.Labels[common.LabelKeySecretType], string(secret.Data["url"])
	return (kind == common.LabelValueSecretTypeRepository && git.SameURL(own, url)) ||
		(kind == common.LabelValueSecretTypeRepoCreds && strings.HasPrefix(git.NormalizeGitURL(url), git.NormalizeGitURL(own)))
}

// encodeNewerKeys reads the Secrets that the libraries have made a repository from: its own, and the closest template.
func encodeNewerKeys(secrets []*corev1.Secret, repository *argov1.Repository) (encoded []byte) {
	var own, template map[string][]byte
	for _, secret := range secrets {
		switch {
		case !IsSecretOf(secret, repository.Repo):
		case secret.Labels[common.LabelKeySecretType] == common.LabelValueSecretTypeRepository:
			if string(secret.Data["project"]) == repository.Project {
				own = secret.Data
			}
		case repository.InheritedCreds && len(secret.Data["url"]) > len(template["url"]):
			template = secret.Data
		}
	}
	data := map[string][]byte{}
	if len(own["bearerToken"])+len(own["azureServicePrincipalClientSecret"]) == 0 {
		maps.Copy(data, template)
		delete(data, "depth") // A template has none.
	}
	maps.Copy(data, own)
	for _, key := range newerKeys {
		if value := string(data[key.name]); value != "" {
			encoded = append(encoded, key.encode(key.field, value)...)
		}
	}
	return encoded
}

// refSourcesPath leads to an entry of the map refSources.
var refSourcesPath = fieldPath{23}

// encodeRefSources gives each source that others refer to, at its revision.
func (c *Client) encodeRefSources(ctx context.Context, request Request) (encoded []byte, _ error) {
	for i, source := range request.Sources {
		if source.Ref == "" {
			continue
		}
		repository, newer, err := c.repository(ctx, source.RepoURL, request.Project.Name)
		if err != nil {
			return nil, err
		}
		target, err := (&argov1.RefTarget{Repo: *repository, TargetRevision: request.Revisions[i], Chart: source.Chart}).Marshal()
		if err != nil {
			return nil, err
		}
		entry := slices.Concat(encodeString(1, "$"+source.Ref), fieldPath{2}.wrap(slices.Concat(target, repositoryPath.wrap(newer))))
		encoded = append(encoded, refSourcesPath.wrap(entry)...)
	}
	return encoded, nil
}

// repositoryPath leads to the repository in each message that has one.
var repositoryPath = fieldPath{1}

func encodeString(field protowire.Number, text string) []byte {
	return fieldPath{field}.wrap([]byte(text))
}

func encodeNumber(field protowire.Number, text string) []byte {
	number, _ := strconv.ParseUint(text, 10, 63) // Argo CD itself reports a Secret that has no number there.
	return protowire.AppendVarint(protowire.AppendTag(nil, field, protowire.VarintType), number)
}

func encodeBool(field protowire.Number, text string) []byte {
	if set, _ := strconv.ParseBool(text); set {
		return encodeNumber(field, "1")
	}
	return nil
}
