package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

// sequence deploys through the shipped controller, with more flags.
func (s *site) sequence(prune bool, flags ...string) tool {
	// With a requester, the controller checks rights as it does for a user.
	var caller authenticationv1.SelfSubjectReview
	return tool{
		start: func(ctx context.Context) (*sandbox.Process, error) {
			caller = authenticationv1.SelfSubjectReview{}
			if err := s.Client.Create(ctx, &caller); err != nil {
				return nil, err
			}
			return s.startController(ctx, flags)
		},
		deploy: func(ctx context.Context, f *fleet) error {
			sequence := &v1alpha1.ApplicationSyncSequence{ObjectMeta: metav1.ObjectMeta{Namespace: sandbox.Namespace, GenerateName: f.name + "-"}}
			sequence.Spec.RequestedBy = &v1alpha1.UserInfo{Username: caller.Status.UserInfo.Username, Groups: caller.Status.UserInfo.Groups}
			sequence.Spec.Sync = &v1alpha1.SyncTemplate{SyncParameters: v1alpha1.SyncParameters{Revision: new(f.commit), Prune: &prune}}
			for _, apps := range s.steps(f) {
				sequence.Spec.Steps = append(sequence.Spec.Steps, v1alpha1.Step{Name: v1alpha1.Name(apps[0]), Applications: apps})
			}
			return s.run(ctx, sequence)
		},
	}
}

func (s *site) startController(ctx context.Context, flags []string) (*sandbox.Process, error) {
	var deployment appsv1.Deployment
	if err := s.Client.Get(ctx, client.ObjectKey{Namespace: sandbox.Namespace, Name: "syncjob-controller"}, &deployment); err != nil {
		return nil, err
	}
	shipped := slices.Clone(deployment.Spec.Template.Spec.Containers[0].Args)
	setArgs := func(args []string) error {
		deployment.Spec.Template.Spec.Containers[0].Args = args
		return s.Client.Update(ctx, &deployment)
	}
	if err := setArgs(slices.Concat(shipped, flags)); err != nil {
		return nil, err
	}
	controller, err := s.StartInstalledController(ctx, s.controller)
	if err := errors.Join(err, setArgs(shipped)); err != nil {
		return nil, err
	}
	return controller.Process, nil
}

// run creates a sequence and waits for it to succeed.
func (s *site) run(ctx context.Context, sequence *v1alpha1.ApplicationSyncSequence) error {
	if err := s.Client.Create(ctx, sequence); err != nil {
		return err
	}
	events, err := s.Client.Watch(ctx, &v1alpha1.ApplicationSyncSequenceList{}, client.InNamespace(sequence.Namespace), client.MatchingFields{"metadata.name": sequence.Name})
	if err != nil {
		return err
	}
	defer events.Stop()
	for event := range events.ResultChan() {
		switch seen, ok := event.Object.(*v1alpha1.ApplicationSyncSequence); {
		case !ok, !seen.Status.Phase.Finished():
		case seen.Status.Phase == v1alpha1.PhaseSucceeded:
			return nil
		default:
			return fmt.Errorf("the sequence ended %s: %s", seen.Status.Phase, seen.Status.Message)
		}
	}
	return errors.Join(errors.New("the watch ended before the sequence"), ctx.Err())
}
