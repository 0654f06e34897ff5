package main

import (
	"context"
	"fmt"
	"strings"

	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

// rollingSync has an ApplicationSet deploy the chain. All its Applications are refreshed at the push, as by a webhook.
func (s *site) rollingSync() tool {
	return tool{generated: true, start: s.argo.StartApplicationSets, deploy: func(ctx context.Context, f *fleet) error {
		for _, step := range s.steps(f) {
			if err := s.patchAll(ctx, step, fmt.Sprintf(`{"metadata": {"annotations": {%q: "normal"}}}`, argocd.RefreshAnnotation)); err != nil {
				return err
			}
		}
		return s.awaitDeployed(ctx, f, f.apps)
	}}
}

// applicationSet returns the manifest that generates a fleet's Applications, with one step for each.
func applicationSet(f *fleet) string {
	var elements, steps []string
	for _, app := range f.apps {
		elements = append(elements, "{app: "+app+"}")
		steps = append(steps, "{matchExpressions: [{key: step, operator: In, values: ["+app+"]}]}")
	}
	return fmt.Sprintf(`apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: %[1]s, namespace: %[2]s}
spec:
  generators: [{list: {elements: [%[3]s]}}]
  strategy: {type: RollingSync, rollingSync: {steps: [%[4]s]}}
  template:
    metadata: {name: "{{app}}", labels: {step: "{{app}}"}}
    spec:
      project: default
      source: {repoURL: %[5]q, path: "{{app}}", targetRevision: main}
      destination: {server: %[6]q, namespace: %[1]s}`,
		f.name, sandbox.Namespace, strings.Join(elements, ", "), strings.Join(steps, ", "), f.repository.URL(), sandbox.InCluster)
}
