package cli

import (
	"cmp"
	"errors"
	"regexp"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// deliveryFlags say how a change gets into Git.
type deliveryFlags struct {
	commit  v1alpha1.CommitOptions
	secret  string
	propose bool
	request v1alpha1.PullRequestOptions
}

func (f *deliveryFlags) bind(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.VarP(nonEmpty("string", &f.commit.Message), "message", "m", "Commit message; it may hold variables such as ${{ app }}")
	flags.Var(optional("string", &f.commit.Author, parseAuthor), "author", "Author of the commit, as NAME <EMAIL> (default: the committer)")
	flags.BoolVar(&f.commit.SignOff, "sign-off", false, "Add the author's Signed-off-by")
	flags.BoolVar(&f.commit.Sign, "sign", false, "Sign the commit with the credentials' signingKey")
	flags.Var(nonEmpty("name", &f.secret), "secret", "Secret with credentials for the repository (default: the operator's, or Argo CD's)")
	flags.BoolVar(&f.propose, "pull-request", false, "Open a pull request, and wait until it is merged")
	choiceFlag(cmd, &f.request.Provider, "provider", "", "Kind of the repository's host, unless that is a public one", "GitHub", "GitLab", "Gitea")
	flags.Var(nonEmpty("string", &f.request.Title), "title", "Title of the request (default: the message's first line)")
	flags.Var(nonEmpty("string", &f.request.Body), "body", "Text of the request (default: the run and the diff)")
	flags.Var(repeated("string", &f.request.Labels, verbatim), "label", "Label for the request; may be repeated")
	flags.BoolVar(&f.request.AutoMerge, "auto-merge", false, "Merge the request as soon as the repository's rules allow")
	choiceFlag(cmd, &f.request.MergeMethod, "merge-method", "", "How to merge it (by default in a way that the repository allows)", "Merge", "Squash", "Rebase")
}

var authorPattern = regexp.MustCompile(`^\s*([^<>\s][^<>\n]*?)\s*<([^<>\n]+)>\s*$`)

func parseAuthor(text string) (v1alpha1.Author, error) {
	match := authorPattern.FindStringSubmatch(text)
	if match == nil {
		return v1alpha1.Author{}, errors.New(`it must be NAME <EMAIL>, such as "Release Bot <bot@example.com>"`)
	}
	return v1alpha1.Author{Name: match[1], Email: match[2]}, nil
}

// check keeps a change that was meant for review from being pushed.
func (f *deliveryFlags) check(flags *pflag.FlagSet) error {
	return cmp.Or(
		needs(flags, f.propose, "--pull-request", "provider", "title", "body", "label", "auto-merge", "merge-method"),
		needs(flags, f.request.AutoMerge, "--auto-merge", "merge-method"),
	)
}

func (f *deliveryFlags) delivery() v1alpha1.Delivery {
	delivery := v1alpha1.Delivery{SecretName: f.secret}
	if f.commit != (v1alpha1.CommitOptions{}) {
		delivery.Commit = &f.commit
	}
	if f.propose {
		delivery.PullRequest = &f.request
	}
	return delivery
}
