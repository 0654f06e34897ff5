package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/front/runclient"
	"syncjob.argoproj.io/syncjob/test/harness"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

func TestTheExampleTeamPromotesAndRollsBack(t *testing.T) {
	e := newEnv(t, "operation")
	e.start()
	roles, err := os.ReadFile(cluster.Path("examples", "rbac", "team.yaml"))
	e.Must(err)
	e.Must(cluster.Apply(e.Ctx, strings.ReplaceAll(string(roles), "namespace: argocd", "namespace: "+e.Namespace)))
	developer, err := cluster.AddUser("developer", "shop-developers")
	e.Must(err)
	manager, err := cluster.AddUser("manager", "shop-release-managers")
	e.Must(err)

	version := func(value string) files {
		return files{"dev/config.yaml": configMap("dev", value), "prod/config.yaml": configMap("prod", value)}
	}
	good := e.commit("shop", version("1"))
	for app, path := range map[string]string{"shop-dev": "dev", "shop-prod-eu": "prod"} {
		e.repos[app] = e.repo("shop")
		e.createApp(app, "spec: {source: {path: "+path+"}}")
	}
	release := func() *harness.Sequence {
		s := e.As(developer).Promote(`requestedBy: {username: developer, groups: [shop-developers]}, onFailure: Rollback, sync: {health: {degradedGrace: 1}},
			steps: [{name: dev, applications: [shop-dev]}, {name: prod, applications: [shop-prod-eu], approval: {}}]`)
		s.Await(api.PhaseRunning, api.ReasonWaitingForApproval)
		e.Expect(s.TryApprove("prod", developer)).To(MatchError(ContainSubstring("lacks the verb approve")))
		return s
	}
	s := release()
	e.Expect(e.value("prod")).To(BeEmpty())
	e.Must(s.TryApprove("prod", manager))
	e.Expect(s.TryApprove("prod", manager)).To(MatchError(runclient.ErrAlreadyApproved))
	s.Succeeds()
	e.Expect(e.value("prod")).To(Equal("1"))

	// The verb promote covers the pin after the branch has moved on, and the way back.
	bad := version("2")
	bad["prod/hook.yaml"] = sandbox.Hook("hook", "PostSync", sandbox.Fails)
	e.commit("shop", bad)
	s = release()
	e.commit("shop", version("3"))
	e.Must(s.TryApprove("prod", manager))
	e.Expect(s.Fails(api.ReasonApplicationFailed).Rollback).To(Equal(api.RollbackComplete))
	e.Expect(fmt.Sprint(e.value("dev"), e.value("prod"))).To(Equal("11"))
	e.Expect(e.App("shop-prod-eu").LastDeployment().Revisions).To(ConsistOf(good))
}
