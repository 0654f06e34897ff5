package engine

import (
	"fmt"
	"testing"
	"time"

	argov1 "github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	"github.com/argoproj/gitops-engine/pkg/health"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

var (
	oldest = release{number: libraries}
	newest = release{number: newestKnown}
	future = release{number: number{newestKnown[0], newestKnown[1] + 1}}
)

func TestNoWaveWaitsOnAHealthCheckThatTheEngineLacks(t *testing.T) {
	g := NewWithT(t)
	const hook, later = "argocd.argoproj.io/hook: ", `argocd.argoproj.io/sync-wave: "1"`
	annotated := func(kind, annotations string) []*unstructured.Unstructured {
		return []*unstructured.Unstructured{object(g, "{"+kind+", metadata: {name: a, annotations: {"+annotations+"}}}")}
	}
	for _, c := range []struct {
		own, other, leftover string
		refused              bool
	}{
		{},
		{own: hook + "PostSync", refused: true},
		{own: hook + "Skip", other: later},
		{other: later, refused: true},
		{other: later + ", " + hook + "Skip"},
		{other: hook + "PreSync"},
		{other: hook + "Sync", refused: true},
		{own: later, other: hook + "Sync"},
		{other: hook + "PostSync", refused: true},
		{leftover: later, refused: true},
		{leftover: "argocd.argoproj.io/sync-options: PruneLast=true", refused: true},
		{leftover: later + ", " + hook + "PostSync"},
	} {
		targets := append(annotated("apiVersion: tekton.dev/v1, kind: PipelineRun", c.own), annotated("apiVersion: v1, kind: ConfigMap", c.other)...)
		err := (&attempt{config: &configuration{release: newest}}).checkJudgeable(targets, annotated("apiVersion: v1, kind: Secret", c.leftover))
		if c.refused {
			g.Expect(err).To(MatchError(ContainSubstring("resource.customizations.health.tekton.dev_PipelineRun")), "%+v", c)
		} else {
			g.Expect(err).To(Succeed(), "%+v", c)
		}
	}
}

func TestWhichChecksTheEngineLacks(t *testing.T) {
	g := NewWithT(t)
	configured := map[string]argov1.ResourceOverride{"*.upbound.io/*": {HealthLua: "return {}"}, "tekton.dev/TaskRun": {Actions: "{}"}}
	for _, c := range []struct {
		judge            judge
		apiVersion, kind string
		want             bool
	}{
		{judge{release: oldest}, "tekton.dev/v1", "TaskRun", false},
		{judge{newest, configured}, "tekton.dev/v1", "TaskRun", true},
		{judge{release: newest}, "s3.aws.upbound.io/v1", "Bucket", true},
		{judge{newest, configured}, "s3.aws.upbound.io/v1", "Bucket", false},
		{judge{release: newest}, "example.com/v1", "Widget", false},
		{judge{release: future}, "example.com/v1", "Widget", true},
		{judge{release: future}, "v1", "ConfigMap", false},
		{judge{release: future}, "argoproj.io/v1alpha1", "Workflow", false},
		{judge{release: future}, "argoproj.io/v1alpha1", "Rollout", false},
		{judge{release: future}, "apiextensions.k8s.io/v1", "CustomResourceDefinition", false},
	} {
		g.Expect(c.judge.lacksCheck(object(g, "{apiVersion: "+c.apiVersion+", kind: "+c.kind+"}"))).To(Equal(c.want), "%+v", c)
	}
}

func TestHealthIsJudgedAsTheReleaseWould(t *testing.T) {
	g := NewWithT(t)
	const (
		job        = `{apiVersion: batch/v1, kind: Job, status: {conditions: [{type: Suspended, status: "False"}%s]}}`
		autoscaler = `{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, status: {conditions: [{type: AbleToScale, status: "True"},
  {type: ScalingActive, status: "False", reason: %s, lastTransitionTime: %q}]}}`
		oldAutoscaler = `{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {annotations: {autoscaling.alpha.kubernetes.io/conditions:
  '[{"type": "AbleToScale", "status": "True"}, {"type": "ScalingActive", "status": "False", "reason": "InvalidSelector"}]'}}}`
		cronJob = `{apiVersion: batch/v1, kind: CronJob, status: {lastSuccessfulTime: "2020-01-01T00:00:00Z", lastScheduleTime: "2020-01-02T00:00:00Z"}}`
		pod     = `{apiVersion: v1, kind: Pod, metadata: {annotations: {argocd.argoproj.io/ignore-restart-policy: "true"%s}},
  spec: {restartPolicy: Never}, status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}`
		unjudged = "unjudged"
	)
	failedJob, now := fmt.Sprintf(job, `, {type: Failed, status: "True"}`), time.Now().Format(time.RFC3339)
	for _, c := range []struct{ manifest, script, oldest, newest string }{
		{fmt.Sprintf(job, ""), "", "Progressing", "Progressing"},
		{failedJob, "", "Degraded", "Degraded"},
		{failedJob, "return {status = 'Healthy'} -- a comment", "Healthy", "Healthy"},
		{failedJob, "return nil", "", "Degraded"},
		{failedJob, "return {}", "", ""},
		{cronJob, "", unjudged, "Degraded"},
		{cronJob, "return nil", "", unjudged},
		{fmt.Sprintf(autoscaler, "FailedGetPodsMetric", now), "", "Healthy", "Progressing"},
		{fmt.Sprintf(autoscaler, "FailedGetPodsMetric", "2020-01-01T00:00:00Z"), "", "Healthy", "Degraded"},
		{fmt.Sprintf(autoscaler, "ScalingDisabled", now), "", "Healthy", "Healthy"},
		{oldAutoscaler, "", "Healthy", "Degraded"},
		{fmt.Sprintf(pod, ""), "", "Progressing", "Healthy"},
		{fmt.Sprintf(pod, ", argocd.argoproj.io/hook: Sync"), "", "Progressing", "Progressing"},
	} {
		for installed, want := range map[release]string{oldest: c.oldest, newest: c.newest} {
			status, err := health.GetResourceHealth(object(g, c.manifest), judge{installed, map[string]argov1.ResourceOverride{"batch/*": {HealthLua: c.script}}})
			g.Expect(err).NotTo(HaveOccurred())
			if status == nil {
				status = &health.HealthStatus{Status: unjudged}
			}
			g.Expect(status.Status).To(BeEquivalentTo(want), "%v on %s", c, installed)
		}
	}
}
