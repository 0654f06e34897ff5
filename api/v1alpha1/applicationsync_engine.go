package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// The size limits of the engine's progress.
const (
	// MaxEngineTasks is the number of resources and hooks that the engine can sync in one run.
	MaxEngineTasks = 3000
	// MaxEngineHookScopes is the number of pairs of a kind and a namespace that its hooks may have.
	MaxEngineHookScopes = 100
)

// EngineProgress is all that the engine executor needs to go on with a sync. It is for the controller alone.
type EngineProgress struct {
	// step counts the versions of this record. A step begins only when the one before it is stored.
	Step Count `json:"step"`

	// phase is Running, Succeeded, Failed or Error.
	// +kubebuilder:validation:MaxLength=64
	Phase string `json:"phase"`

	// reason is set if the engine ended the sync for a cause that no retry mends.
	// +optional
	Reason Reason `json:"reason,omitempty"`

	// message says what the sync waits for, or how it ended.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Message string `json:"message,omitempty"`

	// startedAt is when the first attempt began.
	StartedAt metav1.Time `json:"startedAt"`

	// finishedAt is when the last attempt ended. It is also set while a retry is awaited.
	// +optional
	FinishedAt *Instant `json:"finishedAt,omitempty"`

	// retries is how many retries have been scheduled.
	// +optional
	Retries Count `json:"retries,omitempty"`

	// request is what the run took from the Application when it started.
	Request EngineRequest `json:"request"`

	// revisions are the resolved revisions, by source.
	// +optional
	Revisions Revisions `json:"revisions,omitempty"`

	// plan is set once the attempt's manifests have passed the guards. Nothing is applied before.
	// +optional
	Plan *EnginePlan `json:"plan,omitempty"`

	// tasks are the attempt's results so far. They are dropped once status.resources has the last of them.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=3000
	Tasks []EngineTask `json:"tasks,omitempty"`
}

// EngineRequest is the part of a sync that the run's spec does not say.
type EngineRequest struct {
	// sources are the Application's, with the revisions to sync.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	Sources []EngineSource `json:"sources"`

	// multiSource is true if they come from spec.sources.
	// +optional
	MultiSource bool `json:"multiSource,omitempty"`

	// syncOptions are the run's, merged over the Application's.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=64
	SyncOptions []string `json:"syncOptions,omitempty"`

	// retry is the retry strategy, in Argo CD's JSON.
	// +kubebuilder:validation:MaxLength=512
	Retry string `json:"retry"`

	// sourceDigest identifies the paths and parameters of the sources.
	// +kubebuilder:validation:MaxLength=64
	SourceDigest string `json:"sourceDigest"`

	// specDigest identifies the project, the destination and the sources, which must not change during the sync.
	// +kubebuilder:validation:MaxLength=64
	SpecDigest string `json:"specDigest"`

	// argoCDOperation identifies the state that Argo CD's own last operation had left.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	ArgoCDOperation string `json:"argoCDOperation,omitempty"`

	// argoCDHistoryID is the ID that the next entry of Argo CD's own history was to have.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=9007199254740991
	ArgoCDHistoryID int64 `json:"argoCDHistoryID,omitempty"`
}

// EngineSource is one source of a sync.
type EngineSource struct {
	// repoURL is the repository.
	// +kubebuilder:validation:MaxLength=2048
	RepoURL string `json:"repoURL"`

	// chart is the Helm chart, if the repository is one of charts.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	Chart string `json:"chart,omitempty"`

	// revision is the one asked for, unresolved.
	// +kubebuilder:validation:MaxLength=256
	Revision string `json:"revision"`
}

// EnginePlan says where an attempt works, so that it can be stopped without its Application or repository.
type EnginePlan struct {
	// server is the destination cluster.
	// +kubebuilder:validation:MaxLength=2048
	Server string `json:"server"`

	// impersonate is the user that Argo CD's impersonation has chosen, if that is on.
	// +optional
	// +kubebuilder:validation:MaxLength=512
	Impersonate string `json:"impersonate,omitempty"`

	// hooks say where the attempt's hooks are to be found.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	Hooks []EngineScope `json:"hooks,omitempty"`

	// hookDigest identifies the names of the hooks, by which they are known again after a restart.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	HookDigest string `json:"hookDigest,omitempty"`
}

// EngineScope is a kind in a namespace.
type EngineScope struct {
	// apiVersion is the kind's group and version.
	// +kubebuilder:validation:MaxLength=512
	APIVersion string `json:"apiVersion"`

	// kind is the kind.
	// +kubebuilder:validation:MaxLength=253
	Kind string `json:"kind"`

	// namespace is empty for a kind that has none.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Namespace string `json:"namespace,omitempty"`
}

// EngineTask is the result of one resource or hook in one phase of a sync.
type EngineTask struct {
	EngineScope `json:",inline"`

	// name is the object's.
	// +kubebuilder:validation:MaxLength=512
	Name string `json:"name"`

	// phase is PreSync, Sync, PostSync or SyncFail.
	// +kubebuilder:validation:MaxLength=64
	Phase string `json:"phase"`

	// hook is true for a hook.
	// +optional
	Hook bool `json:"hook,omitempty"`

	// write is what came of writing the object: Synced, SyncFailed, Pruned or PruneSkipped.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	Write string `json:"write,omitempty"`

	// state is Running until the hook has ended or the resource is healthy; then Succeeded, Failed or Error.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	State string `json:"state,omitempty"`

	// message is the last word on the object.
	// +optional
	// +kubebuilder:validation:MaxLength=512
	Message string `json:"message,omitempty"`
}
