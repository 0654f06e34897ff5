package check

import (
	"net/url"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
)

var variables = Variables{Sequence: "s", Step: "dev", App: "shop", DestinationNamespace: "ns", Revisions: []string{"1.0+a", "b"}}

func newJob(g *WithT, spec string) Job {
	job := Job{Variables: variables, ServiceAccount: "account"}
	job.Owner.Namespace = "ns"
	g.Expect(yaml.UnmarshalStrict([]byte(spec), &job.Check)).To(Succeed())
	return job
}

func TestAnObjectPassesOnlyOnEvidence(t *testing.T) {
	const job, pod, custom = "apiVersion: batch/v1, kind: Job", "apiVersion: v1, kind: Pod", "apiVersion: x.example/v1, kind: X"
	const ready = "conditions: [{type: Ready, status: 'True'}]"
	for text, want := range map[string]api.Phase{
		"apiVersion: apps/v1, kind: DaemonSet, status: {observedGeneration: 2, desiredNumberScheduled: 1, currentNumberScheduled: 1, " +
			"updatedNumberScheduled: 1, numberAvailable: 1, numberReady: 1}": api.PhaseSucceeded,
		job + ", status: {startTime: '2030-01-01T00:00:00Z', active: 1}":                            "",
		job + ", status: {conditions: [{type: Complete, status: 'True'}]}":                          api.PhaseSucceeded,
		job + ", status: {conditions: [{type: Failed, status: 'True'}]}":                            api.PhaseFailed,
		pod + ", spec: {restartPolicy: Never}, status: {phase: Running, " + ready + "}":             "",
		pod + ", status: {phase: Failed}":                                                           api.PhaseFailed,
		custom:                                                                                      "",
		custom + ", status: {phase: Running}":                                                       "",
		custom + ", status: {observedGeneration: '2', " + ready + "}":                               api.PhaseSucceeded,
		custom + ", status: {observedGeneration: 1, " + ready + "}":                                 "",
		custom + ", status: {conditions: [{type: Ready, status: 'True', observedGeneration: 1}]}":   "",
		custom + ", status: {conditions: [{type: Stalled, status: 'True'}]}":                        api.PhaseFailed,
		custom + ", status: {observedGeneration: 1, conditions: [{type: Stalled, status: 'True'}]}": "",
	} {
		g, object := NewWithT(t), &unstructured.Unstructured{}
		g.Expect(yaml.Unmarshal([]byte("{metadata: {generation: 2}, "+text+"}"), object)).To(Succeed())
		g.Expect(Criteria{subject: "object", variables: variables}.JudgeObject(object).Verdict).To(Equal(want), text)
	}
}

func TestAnExpressionHasACostLimit(t *testing.T) {
	g := NewWithT(t)
	c, err := newCriteria("object", api.Criteria{SuccessWhen: "object.l.all(a, object.l.all(b, object.l.all(c, a == b)))"}, variables)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(c.judge(map[string]any{"l": make([]int, 200)}, Result{})).To(And(HaveField("Verdict", api.PhaseFailed), HaveField("Message", ContainSubstring("cost limit"))))
}

func TestAFailureWhenThatCannotLookPassesNothing(t *testing.T) {
	g := NewWithT(t)
	c, err := newCriteria("response", api.Criteria{FailureWhen: "response.json.errors > 5"}, variables)
	g.Expect(err).NotTo(HaveOccurred())
	passing := Result{Verdict: api.PhaseSucceeded}
	g.Expect(c.judge(map[string]any{"body": "Please sign in"}, passing).Verdict).To(BeEmpty())
	g.Expect(c.judge(map[string]any{"json": map[string]any{"errors": 0}}, passing).Verdict).To(Equal(api.PhaseSucceeded))
}

func TestVariablesStayData(t *testing.T) {
	g := NewWithT(t)
	job := newJob(g, "http: {url: 'http://a.example/${{app}}?r=${{ revision }}', query: {q: 'x=${{ revisions[1] }}&y'}}")
	request, err := job.Request(t.Context(), Hosts{{name: "a.example"}})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(request.URL.String()).To(Equal("http://a.example/shop?r=1.0%2Ba&q=x%3Db%26y"))

	for _, value := range []string{`"; rm`, "a b", "../x", "$(x)", "${{ app }}", "-x", "a\n", ""} {
		job.Variables.Revisions = []string{value, "b"}
		_, err := job.Request(t.Context(), nil)
		g.Expect(err).To(MatchError(ContainSubstring("not a plain word")), value)
	}
}

func TestHosts(t *testing.T) {
	g := NewWithT(t)
	hosts, err := ParseHosts([]string{"A.example", "b.example:9090", "*.c.example"})
	g.Expect(err).NotTo(HaveOccurred())
	for address, want := range map[string]bool{
		"https://a.example": true, "http://a.example:80": true, "http://a.example:81": false, "http://a.example.d.example": false,
		"http://a.example@d.example": false, "ftp://a.example": false, "http://b.example:9090": true, "http://b.example": false,
		"http://x.y.c.example": true, "http://c.example": false, "http://xc.example": false,
	} {
		target, err := url.Parse(address)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(hosts.Allow(target) == nil).To(Equal(want), address)
	}
	for _, entry := range []string{"", "*", "https://a.example", "a.example/path", "a*.example"} {
		g.Expect(ParseHosts([]string{entry})).Error().To(HaveOccurred(), entry)
	}
}
