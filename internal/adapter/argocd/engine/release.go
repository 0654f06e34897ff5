package engine

import (
	"context"

	"syncjob.argoproj.io/syncjob/internal/adapter/argocd/reposerver"
)

type number = reposerver.Release

var libraries, newestKnown = reposerver.Libraries, reposerver.NewestKnown

// These are the changes to a sync since the libraries' release, each with the first release that is known to have it.
var (
	annotationTracking    = number{3, 0}
	statusIgnored         = number{3, 0}
	markRenewed           = number{3, 0}
	newerHealthChecks     = number{3, 0}
	fieldMigration        = number{3, 1}
	cronJobHealth         = number{3, 2}
	sealedSecretHealth    = number{3, 3}
	onlyIgnoredFieldsKept = number{3, 3}
	pausedClusters        = number{3, 4}
	autoscalerHealth      = number{3, 5}
	resourceSelectors     = number{3, 6}
	ignoreAnnotation      = number{3, 6}
	serverSideDiffImplied = number{3, 6}
	plainServerSideApply  = number{3, 6}
	optionsOfLiveObjects  = number{3, 6}
	restartPolicyIgnored  = number{3, 6}
	checkMayDecline       = number{3, 6}
)

// release is the Argo CD that is installed, whose sync the engine must imitate.
type release struct {
	number
	// guessed is set if Argo CD does not say its version.
	guessed bool
}

func (r release) has(change number) bool { return r.AtLeast(change) }

// mayReadUnknownSettings is false if the release is sure to ignore a key that the engine does not know.
func (r release) mayReadUnknownSettings() bool {
	return r.guessed || !newestKnown.AtLeast(r.number)
}

// mayJudgeUnknownKinds is true from the next minor release on, since each of those brings health checks for more kinds.
func (r release) mayJudgeUnknownKinds() bool {
	return r.has(number{newestKnown[0], newestKnown[1] + 1})
}

func (e *Executor) readRelease(ctx context.Context) (installed release, err error) {
	installed.number, installed.guessed, err = e.repos.Release(ctx)
	return installed, err
}
