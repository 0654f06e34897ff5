package health

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

var kinds = map[string]v1alpha1.ResourceRef{
	"web":     {Group: "apps", Kind: "Deployment", Namespace: "shop"},
	"worker":  {Group: "apps", Kind: "Deployment", Namespace: "shop"},
	"config":  {Kind: "ConfigMap", Namespace: "shop"},
	"job":     {Group: "batch", Kind: "Job", Namespace: "shop"},
	"cron":    {Group: "batch", Kind: "CronJob", Namespace: "shop"},
	"child":   {Group: "argoproj.io", Kind: "Application", Namespace: "argocd"},
	"role":    {Group: "rbac.authorization.k8s.io", Kind: "ClusterRole"},
	"webhook": {Group: "admissionregistration.k8s.io", Kind: "ValidatingWebhookConfiguration"},
	"crd":     {Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"},
}

func ref(name string) v1alpha1.ResourceRef {
	resource := kinds[strings.TrimRight(name, "0123456789")]
	resource.Name = name
	return resource
}

// status makes an Application of words. The first is its health, and the others are:
//
//	web       a Synced resource; web~ is OutOfSync, and web? is OutOfSync and found in the cluster
//	web*      one that Argo CD 3.6 names as a cause
//	web=Sick  one whose health Argo CD tells
//	@next     a target other than what was synced
//	pods      the Application has pods
//	stale     a status that may be from before the sync
func status(text string) (*argocd.Application, Sight) {
	words, sight := strings.Fields(text), Settled
	app := fixture.App("spec: {destination: {namespace: shop}}, status: {resourceHealthSource: appTree, sync: {revision: synced}}")
	app.Health.Status = argocd.HealthStatus(words[0])
	var causes []string
	for _, word := range words[1:] {
		word, health, told := strings.Cut(word, "=")
		switch {
		case word == "stale":
			sight = Stale
		case word == "pods":
			app.Images = []string{"web:1"}
		case word[0] == '@':
			app.Compared.Revisions = []string{word}
		default:
			resource := ref(strings.TrimRight(word, "~?*"))
			app.HealthOfResources = app.HealthOfResources || told
			app.Resources = append(app.Resources, argocd.Resource{
				ResourceRef: resource, Health: argocd.HealthStatus(health), OutOfSync: strings.ContainsAny(word, "~?"), Found: strings.Contains(word, "?"),
			})
			if strings.Contains(word, "*") {
				causes = append(causes, resource.Group+"/"+resource.Kind+":"+resource.Namespace+"/"+resource.Name)
			}
		}
	}
	if causes != nil {
		app.Health.Message = "Caused by " + strings.Join(causes, ", ") + " and 2 more"
	}
	return app, sight
}

// judge syncs what applied lists, as name or name:message, and then sees each status in turn.
func judge(before, applied string, statuses ...string) string {
	app, _ := status(before)
	target, _ := status("Healthy")
	state := argocd.Progress{Content: target.Compared.Content}
	for _, word := range strings.Fields(applied) {
		name, message, _ := strings.Cut(word, ":")
		resource, phase := ref(name), map[bool]argocd.OperationPhase{true: argocd.OperationSucceeded}[message == "awaited"]
		if resource.Namespace == "" {
			resource.Namespace = "shop"
		}
		state.AddResult(v1alpha1.ResourceResult{ResourceRef: resource, Message: name + " " + message}, "Synced", phase)
	}
	kept := state.Resources[:min(len(state.Resources), v1alpha1.MaxResourceResults)]
	sync := Sync{Content: state.Content, Results: kept, AllResults: len(kept) == len(state.Resources), Notes: After(Before(app), state, "shop")}
	var verdict Verdict
	for _, text := range statuses {
		if app, sight := status(text); sight == Stale {
			sync.Observe(app, sight)
		} else {
			verdict = sync.Judge(app, sight)
		}
	}
	words := []string{string(verdict.Status), string(verdict.Fault())}
	for _, resource := range verdict.Unhealthy {
		words = append(words, resource.Name+"="+resource.Health+map[bool]string{true: "(old)"}[resource.AlreadyUnhealthy])
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func check(t *testing.T, cases map[string][2]string) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) { NewWithT(t).Expect(c[0]).To(Equal(c[1])) })
	}
}

func TestResourcesThatAreGone(t *testing.T) {
	sync := func(statuses ...string) string { return judge("Healthy", "web config", statuses...) }
	const gone = "Missing ResourceMissing web=Missing"
	var many string
	for n := range 150 {
		many += fmt.Sprint(" config", n)
	}
	check(t, map[string][2]string{
		"turns OutOfSync":             {sync("Healthy web config", "Healthy web~ config"), gone},
		"before the first verdict":    {sync("Healthy web config stale", "Healthy web~ config"), gone},
		"of a kind without health":    {sync("Healthy web config", "Healthy web config~"), "Missing ResourceMissing config=Missing"},
		"while it was Degraded":       {sync("Degraded web* config", "Healthy web~ config"), gone},
		"under a stale cause":         {sync("Progressing web* config", "Progressing web~* config"), gone},
		"comes back":                  {sync("Healthy web config", "Healthy web~ config", "Healthy web config"), "Healthy"},
		"stays gone after a commit":   {sync("Healthy web config", "Healthy web~ config", "Healthy web~ config @next"), gone},
		"gone after a commit":         {sync("Healthy web config @next", "Healthy web~ config @next"), gone},
		"not in the target either":    {sync("Healthy config @next"), gone},
		"as Argo CD tells":            {sync("Healthy web~=Missing config"), gone},
		"as Argo CD 2 tells":          {sync("Missing web~=Missing config"), gone},
		"all of them":                 {judge("Healthy", "web", "Healthy web", "Missing web~"), gone},
		"always differs":              {sync("Healthy web~ config", "Healthy web~ config"), "Healthy"},
		"differs, and loses its pods": {sync("Healthy web~ config~ pods @next", "Healthy web~ config~ @next"), gone},
		"differs, and keeps its pods": {sync("Healthy web~ config pods @next", "Healthy web~ config pods @next"), "Healthy"},
		"found without pods":          {sync("Healthy web? config pods @next", "Healthy web? config @next"), "Healthy"},
		"changed by a commit":         {sync("Healthy web config", "Healthy web~ config @next"), "Healthy"},
		"changed by a rollback":       {sync("Healthy web config @next stale", "Healthy web~ config @next stale", "Healthy web~ config @next"), "Healthy"},
		"scaled, so it exists":        {sync("Healthy web config", "Progressing web~* config", "Healthy web~ config"), "Healthy"},
		"drifted and found":           {sync("Healthy web config", "Healthy web? config"), "Healthy"},
		"drifted, as Argo CD tells":   {sync("Healthy web=Healthy config", "Healthy web~=Healthy config~"), "Healthy"},
		"given a CA bundle":           {judge("Healthy", "webhook", "Healthy webhook", "Healthy webhook~"), "Healthy"},
		"cluster-scoped":              {judge("Healthy", "role crd", "Healthy role @next"), "Healthy"},
		"only the target has it":      {sync("Missing web=Healthy config worker~=Missing @next"), "Healthy"},
		"which hides no other":        {sync("Missing web=Progressing config worker~=Missing @next"), "Progressing web=Progressing"},
		"nor where none is told":      {sync("Missing web config worker~ @next"), "Missing"},
		"a child that is not synced":  {judge("Healthy", "child", "Healthy child=Missing"), "Healthy"},
		"beyond the results kept":     {judge("Healthy", many+" web", "Healthy web~=Missing worker~=Missing @next"+many), gone},
		"ignored by Argo CD's health": {sync("Healthy web=Degraded config"), "Healthy"},
	})
}

func TestAJobWithATTL(t *testing.T) {
	sync := func(statuses ...string) string { return judge("Healthy", "job:created web", statuses...) }
	const failed, unseen = "Degraded Degraded job=Degraded", "Missing ResourceMissing job=Missing"
	check(t, map[string][2]string{
		"failed":                     {sync("Degraded job* web", "Healthy job~ web"), failed},
		"failed, as Argo CD tells":   {sync("Degraded job=Degraded web", "Missing job~=Missing web"), failed},
		"failed under a newer one":   {sync("Degraded job~* web @next", "Healthy job~ web @next"), failed},
		"failed before any verdict":  {sync("Degraded job* web stale", "Healthy job~ web"), failed},
		"failed without being named": {sync("Degraded job web", "Healthy job~ web"), unseen},
		"failed, and was run again":  {sync("Degraded job* web", "Healthy job~ web", "Healthy job web"), "Healthy"},
		"completed":                  {sync("Healthy job web", "Healthy job~ web"), "Healthy"},
		"completed, as told":         {sync("Progressing job=Healthy web=Progressing", "Missing job~=Missing web=Healthy"), "Healthy"},
		"completed in its wave":      {judge("Healthy", "job:awaited web", "Healthy job~ web"), "Healthy"},
		"completed, and all there":   {judge("Healthy", "job", "Healthy job", "Missing job~"), "Healthy"},
		"removed while running":      {sync("Progressing job* web", "Healthy job~ web"), unseen},
		"never seen":                 {sync("Healthy job~ web"), unseen},
		"only its forerunner seen":   {judge("Healthy", "job:replaced web", "Healthy job web stale", "Healthy job~ web"), unseen},
	})
}

func TestWhatWasUnhealthyBefore(t *testing.T) {
	const old, told = "Degraded AlreadyUnhealthy cron=Degraded(old)", "Degraded cron=Degraded web=Healthy"
	check(t, map[string][2]string{
		"unchanged":                {judge("Degraded cron* web", "cron:unchanged web", "Degraded cron* web"), old},
		"as Argo CD tells":         {judge(told, "cron:unchanged web", told), old},
		"a changed CronJob":        {judge(told, "cron:configured web", told), old},
		"left out of the sync":     {judge(told, "web", told), old},
		"named only afterwards":    {judge("Degraded cron web*", "cron:unchanged web", "Degraded cron* web"), old},
		"never named":              {judge("Degraded cron web", "cron:unchanged web", "Degraded cron web"), "Degraded AlreadyUnhealthy"},
		"unnamed, after a break":   {judge("Degraded web", "web", "Progressing web", "Degraded web"), "Degraded Degraded"},
		"changed by the sync":      {judge("Degraded web*", "web:configured", "Degraded web*"), "Degraded Degraded web=Degraded"},
		"applied server-side":      {judge("Degraded web*", "web:serverside-applied", "Degraded web*"), "Degraded AlreadyUnhealthy web=Degraded(old)"},
		"changed server-side":      {judge("Degraded web~*", "web:serverside-applied", "Degraded web*"), "Degraded Degraded web=Degraded"},
		"perhaps so":               {judge("Degraded web* @last", "web:serverside-applied", "Degraded web*"), "Degraded Degraded web=Degraded"},
		"broken by another change": {judge("Healthy web config", "web:unchanged config", "Degraded web* config"), "Degraded Degraded web=Degraded"},
		"beside a new fault":       {judge(told, "cron:unchanged web:unchanged", "Degraded cron=Degraded web=Degraded"), "Degraded Degraded web=Degraded cron=Degraded(old)"},
		"beside a rollout":         {judge(told, "cron:unchanged web", "Degraded cron=Degraded web=Progressing"), "Progressing web=Progressing cron=Degraded(old)"},
		"recovered":                {judge(told, "cron:unchanged web", "Healthy cron=Healthy web=Healthy"), "Healthy"},
	})
}
