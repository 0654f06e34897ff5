package health

import (
	"testing"

	. "github.com/onsi/gomega"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

func TestASyncWithAnEarlierReleasesDigestIsJudgedAlike(t *testing.T) {
	app := fixture.App(`status: {health: {status: Healthy}, resources: [{kind: ConfigMap, name: a, status: OutOfSync}],
		sync: {status: OutOfSync, revision: v1, comparedTo: {source: {helm: {values: 'password: hunter2'}}}}}`)
	judge := func(digest string) []any {
		sync := Sync{Content: argocd.Content{Revisions: []string{"v1"}, SourceDigest: digest}, AllResults: true, Results: []v1alpha1.ResourceResult{
			{ResourceRef: v1alpha1.ResourceRef{Kind: "ConfigMap", Name: "a"}, Result: v1alpha1.ResourceSynced},
		}}
		return []any{sync.onTarget(app), sync.Judge(app, fixture.Epoch), sync.Notes}
	}
	NewWithT(t).Expect(judge(app.Compared.PlainDigest())).To(And(Equal(judge(app.Compared.SourceDigest)), Not(Equal(judge("other")))))
}
