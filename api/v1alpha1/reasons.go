package v1alpha1

// Reason is a stable CamelCase word for why a run is in its phase. Later releases may add reasons, and rename none.
//
// +kubebuilder:validation:MaxLength=64
type Reason string

// Why a run waits. See docs/reasons.md.
const (
	ReasonWaitingForController     Reason = "WaitingForController"
	ReasonSuspended                Reason = "Suspended"
	ReasonNotYetDue                Reason = "NotYetDue"
	ReasonWaitingForTurn           Reason = "WaitingForTurn"
	ReasonApplicationBusy          Reason = "ApplicationBusy"
	ReasonSyncWindowClosed         Reason = "SyncWindowClosed"
	ReasonConcurrencyLimit         Reason = "ConcurrencyLimit"
	ReasonRefreshing               Reason = "Refreshing"
	ReasonArgoCDUnavailable        Reason = "ArgoCDUnavailable"
	ReasonArgoCDUnauthenticated    Reason = "ArgoCDUnauthenticated"
	ReasonAdmissionPoliciesMissing Reason = "AdmissionPoliciesMissing"
	ReasonAuthorizationUnavailable Reason = "AuthorizationUnavailable"
	ReasonStarting                 Reason = "Starting"
)

// What a started run is doing. See docs/reasons.md.
const (
	ReasonWaitingForPickup            Reason = "WaitingForPickup"
	ReasonSyncing                     Reason = "Syncing"
	ReasonRetrying                    Reason = "Retrying"
	ReasonWaitingForPruneConfirmation Reason = "WaitingForPruneConfirmation"
	ReasonWaitingForHealth            Reason = "WaitingForHealth"
)

// How a run succeeded. See docs/reasons.md.
const (
	ReasonHealthy         Reason = "Healthy"
	ReasonSynced          Reason = "Synced"
	ReasonDryRunSucceeded Reason = "DryRunSucceeded"
)

// Why a run was refused. See docs/reasons.md.
const (
	ReasonApplicationNotFound  Reason = "ApplicationNotFound"
	ReasonApplicationDeleted   Reason = "ApplicationDeleted"
	ReasonInvalidSpec          Reason = "InvalidSpec"
	ReasonAmbiguousRevision    Reason = "AmbiguousRevision"
	ReasonUnknownRevision      Reason = "UnknownRevision"
	ReasonNoMatchingResources  Reason = "NoMatchingResources"
	ReasonAutoSyncConflict     Reason = "AutoSyncConflict"
	ReasonConcurrencyForbidden Reason = "ConcurrencyForbidden"
	ReasonPermissionDenied     Reason = "PermissionDenied"
	ReasonNotAdmitted          Reason = "NotAdmitted"
	ReasonSyncRejected         Reason = "SyncRejected"
)

// How a run failed. See docs/reasons.md.
const (
	ReasonSyncFailed           Reason = "SyncFailed"
	ReasonHookFailed           Reason = "HookFailed"
	ReasonOperationTerminated  Reason = "OperationTerminated"
	ReasonRevisionMismatch     Reason = "RevisionMismatch"
	ReasonDegraded             Reason = "Degraded"
	ReasonResourceMissing      Reason = "ResourceMissing"
	ReasonAlreadyUnhealthy     Reason = "AlreadyUnhealthy"
	ReasonOvertaken            Reason = "Overtaken"
	ReasonApplicationRecreated Reason = "ApplicationRecreated"
	ReasonOutcomeUnknown       Reason = "OutcomeUnknown"
)

// Why a run was stopped. See docs/reasons.md.
const (
	ReasonQueueTimeout           Reason = "QueueTimeout"
	ReasonSyncTimeout            Reason = "SyncTimeout"
	ReasonHealthTimeout          Reason = "HealthTimeout"
	ReasonCancelled              Reason = "Cancelled"
	ReasonReplaced               Reason = "Replaced"
	ReasonDeleted                Reason = "Deleted"
	ReasonRestored               Reason = "Restored"
	ReasonTerminationUnconfirmed Reason = "TerminationUnconfirmed"
)

// What a sequence or a step waits for. See docs/reasons.md.
const (
	ReasonPinning                Reason = "Pinning"
	ReasonWaitingForDependencies Reason = "WaitingForDependencies"
	ReasonWaitingForApproval     Reason = "WaitingForApproval"
	ReasonSoaking                Reason = "Soaking"
	ReasonVerifying              Reason = "Verifying"
	ReasonRollingBack            Reason = "RollingBack"
	ReasonCreationRefused        Reason = "CreationRefused"
)

// How a sequence or a step ended. See docs/reasons.md.
const (
	ReasonCompleted         Reason = "Completed"
	ReasonFailuresTolerated Reason = "FailuresTolerated"
	ReasonAlreadySucceeded  Reason = "AlreadySucceeded"
	ReasonNoApplications    Reason = "NoApplications"
	ReasonDependencyFailed  Reason = "DependencyFailed"
	ReasonSequenceStopped   Reason = "SequenceStopped"
	ReasonApplicationFailed Reason = "ApplicationFailed"
	ReasonSyncInterrupted   Reason = "SyncInterrupted"
	ReasonSourcesChanged    Reason = "SourcesChanged"
	ReasonSoakTimeout       Reason = "SoakTimeout"
	ReasonCheckFailed       Reason = "CheckFailed"
	ReasonCheckError        Reason = "CheckError"
	ReasonCheckTimeout      Reason = "CheckTimeout"
	ReasonApprovalTimeout   Reason = "ApprovalTimeout"
	ReasonSequenceTimeout   Reason = "SequenceTimeout"
	ReasonGateFailed        Reason = "GateFailed"
	ReasonSuperseded        Reason = "Superseded"
)

// Why a sequence did not pass its preflight. See docs/reasons.md.
const (
	ReasonEmptySelector   Reason = "EmptySelector"
	ReasonAutoSyncEnabled Reason = "AutoSyncEnabled"
	ReasonPlanTooLarge    Reason = "PlanTooLarge"
)

// Where an Application stands under a policy. See docs/reasons.md.
const (
	ReasonNotCompared       Reason = "NotCompared"
	ReasonComparisonFailed  Reason = "ComparisonFailed"
	ReasonPolicyConflict    Reason = "PolicyConflict"
	ReasonDuplicateResource Reason = "DuplicateResource"
	ReasonNewRevision       Reason = "NewRevision"
	ReasonDrifted           Reason = "Drifted"
	ReasonDriftUnknown      Reason = "DriftUnknown"
	ReasonSyncIncomplete    Reason = "SyncIncomplete"
	ReasonFight             Reason = "Fight"
	ReasonRolledBack        Reason = "RolledBack"
	ReasonBackingOff        Reason = "BackingOff"
	ReasonFailureLimit      Reason = "FailureLimit"
	ReasonPruneDisabled     Reason = "PruneDisabled"
	ReasonPrunePending      Reason = "PrunePending"
	ReasonPruneSkipped      Reason = "PruneSkipped"
	ReasonPruneNeedsPerson  Reason = "PruneNeedsPerson"
)

// What a write-back is doing, and how it succeeded. See docs/reasons.md.
const (
	ReasonCommitting            Reason = "Committing"
	ReasonWaitingForMerge       Reason = "WaitingForMerge"
	ReasonRepositoryUnavailable Reason = "RepositoryUnavailable"
	ReasonRateLimited           Reason = "RateLimited"
	ReasonCommitted             Reason = "Committed"
	ReasonMerged                Reason = "Merged"
	ReasonNoChange              Reason = "NoChange"
)

// How a write-back failed. See docs/reasons.md.
const (
	ReasonRepositoryNotAllowed Reason = "RepositoryNotAllowed"
	ReasonCredentialsRejected  Reason = "CredentialsRejected"
	ReasonHostNotTrusted       Reason = "HostNotTrusted"
	ReasonBranchNotFound       Reason = "BranchNotFound"
	ReasonEditRefused          Reason = "EditRefused"
	ReasonValueNotFound        Reason = "ValueNotFound"
	ReasonPushRejected         Reason = "PushRejected"
	ReasonPullRequestRejected  Reason = "PullRequestRejected"
	ReasonPullRequestClosed    Reason = "PullRequestClosed"
	ReasonChangeAltered        Reason = "ChangeAltered"
	ReasonBranchMoved          Reason = "BranchMoved"
	ReasonCaptureConflict      Reason = "CaptureConflict"
	ReasonWriteBackTimeout     Reason = "WriteBackTimeout"
	ReasonWriteBackFailed      Reason = "WriteBackFailed"
)
