package sandbox

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Behavior is what becomes of a Deployment or a Job.
type Behavior string

// The behaviors.
const (
	// Works makes a Deployment available and a Job complete. It is the default.
	Works Behavior = "works"
	// Slow is the same after three seconds.
	Slow Behavior = "slow"
	// Stuck leaves a Deployment progressing and a Job running.
	Stuck Behavior = "stuck"
	// Fails makes a Deployment miss its progress deadline, and a Job fail.
	Fails Behavior = "fails"
)

// BehaviorAnnotation sets the behavior from a pod template.
const BehaviorAnnotation = "sandbox.syncjob.argoproj.io/behavior"

// Workloads stands in for the kubelet and the workload controllers: it writes the status of Deployments and Jobs.
type Workloads struct {
	ctx    context.Context
	client client.Client

	mu      sync.Mutex
	steered map[client.ObjectKey]Behavior
}

// StartWorkloads starts the stand-in.
func (c *Cluster) StartWorkloads(ctx context.Context) (*Workloads, error) {
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	c.OnStop(stop)
	w := &Workloads{ctx: running, client: c.Client, steered: map[client.ObjectKey]Behavior{}}
	informers, err := cache.New(c.Config, cache.Options{})
	if err != nil {
		return nil, err
	}
	for _, kind := range []client.Object{&appsv1.Deployment{}, &batchv1.Job{}} {
		informer, err := informers.GetInformer(ctx, kind)
		if err != nil {
			return nil, err
		}
		if _, err := informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
			AddFunc: func(object any) { w.schedule(object.(client.Object)) },
			UpdateFunc: func(old, object any) {
				before, after := old.(client.Object), object.(client.Object)
				if before.GetGeneration() != after.GetGeneration() || before.GetUID() != after.GetUID() {
					w.schedule(after)
				}
			},
		}); err != nil {
			return nil, err
		}
	}
	go func() { _ = informers.Start(running) }()
	return w, nil
}

// SteerNext overrides the behavior of the Deployment or Job of that name, from its next change or creation on.
func (w *Workloads) SteerNext(namespace, name string, behavior Behavior) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.steered[client.ObjectKey{Namespace: namespace, Name: name}] = behavior
}

// Steer is SteerNext, and changes the status of the present one too. A Job that has ended stays so.
func (w *Workloads) Steer(namespace, name string, behavior Behavior) {
	w.SteerNext(namespace, name, behavior)
	meta := metav1.ObjectMeta{Namespace: namespace, Name: name}
	w.settle(&appsv1.Deployment{ObjectMeta: meta})
	w.settle(&batchv1.Job{ObjectMeta: meta})
}

func (w *Workloads) behavior(object client.Object) Behavior {
	var template corev1.PodTemplateSpec
	switch workload := object.(type) {
	case *appsv1.Deployment:
		template = workload.Spec.Template
	case *batchv1.Job:
		template = workload.Spec.Template
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return cmp.Or(w.steered[client.ObjectKeyFromObject(object)], Behavior(template.Annotations[BehaviorAnnotation]), Works)
}

func (w *Workloads) schedule(cached client.Object) {
	delay := 200 * time.Millisecond
	if w.behavior(cached) == Slow {
		delay = 3 * time.Second
	}
	time.AfterFunc(delay, func() { w.settle(cached.DeepCopyObject().(client.Object)) })
}

// settle writes the status that the behavior asks for. If like has a generation, only that one is settled.
func (w *Workloads) settle(like client.Object) {
	err := retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		var object client.Object = &batchv1.Job{}
		if _, ok := like.(*appsv1.Deployment); ok {
			object = &appsv1.Deployment{}
		}
		if err := w.client.Get(w.ctx, client.ObjectKeyFromObject(like), object); err != nil {
			return err
		}
		if like.GetGeneration() != 0 && (like.GetGeneration() != object.GetGeneration() || like.GetUID() != object.GetUID()) {
			return nil
		}
		switch workload := object.(type) {
		case *appsv1.Deployment:
			workload.Status = deploymentStatus(workload, w.behavior(workload))
		case *batchv1.Job:
			if len(workload.Status.Conditions) > 0 {
				return nil
			}
			workload.Status = jobStatus(workload, w.behavior(workload))
		}
		return w.client.Status().Update(w.ctx, object)
	})
	if client.IgnoreNotFound(err) != nil && w.ctx.Err() == nil {
		fmt.Fprintf(os.Stderr, "sandbox: writing the status of %s: %v\n", like.GetName(), err)
	}
}

func deploymentStatus(deployment *appsv1.Deployment, behavior Behavior) appsv1.DeploymentStatus {
	replicas := *deployment.Spec.Replicas
	status := appsv1.DeploymentStatus{ObservedGeneration: deployment.Generation, Replicas: replicas, UpdatedReplicas: replicas}
	progress := appsv1.DeploymentCondition{Type: appsv1.DeploymentProgressing, Status: corev1.ConditionTrue, Reason: "NewReplicaSetAvailable"}
	switch behavior {
	case Stuck:
		progress.Reason = "ReplicaSetUpdated"
	case Fails:
		progress.Status, progress.Reason = corev1.ConditionFalse, "ProgressDeadlineExceeded"
	default:
		status.ReadyReplicas, status.AvailableReplicas = replicas, replicas
	}
	status.Conditions = []appsv1.DeploymentCondition{progress}
	return status
}

func jobStatus(job *batchv1.Job, behavior Behavior) batchv1.JobStatus {
	status := batchv1.JobStatus{StartTime: cmp.Or(job.Status.StartTime, new(metav1.Now()))}
	conclude := func(reason, message string, types ...batchv1.JobConditionType) {
		for _, kind := range types {
			status.Conditions = append(status.Conditions, batchv1.JobCondition{Type: kind, Status: corev1.ConditionTrue, Reason: reason, Message: message})
		}
	}
	switch behavior {
	case Stuck:
		status.Active = 1
	case Fails:
		status.Failed = 1
		conclude(batchv1.JobReasonBackoffLimitExceeded, "The Job failed, as told", batchv1.JobFailureTarget, batchv1.JobFailed)
	default:
		status.Succeeded, status.CompletionTime = 1, new(metav1.Now())
		conclude(batchv1.JobReasonCompletionsReached, "The Job completed", batchv1.JobSuccessCriteriaMet, batchv1.JobComplete)
	}
	return status
}
