// Package check says what a check of a sequence's verify gate asks, and what the answer means. It sends nothing itself.
package check

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// Job is one check of one Application, or the clean-up after it.
type Job struct {
	// ID is unique, and is the name of the object to create.
	ID             string
	Owner          types.NamespacedName
	ServiceAccount string
	Check          v1alpha1.Check
	Variables      Variables
	// Created is true if the object has been created, and so must not be again.
	Created bool
	CleanUp bool
}

// Key identifies a job.
type Key struct {
	ID      string
	CleanUp bool
}

// Result is how far a job is.
type Result struct {
	// Verdict is Succeeded or Failed, or empty while the job goes on.
	Verdict v1alpha1.Phase
	// Broken means that it failed because it could not be carried out, which says nothing about the Application.
	Broken  bool
	Message string
	Created bool
}

func failure(format string, args ...any) Result {
	return Result{Verdict: v1alpha1.PhaseFailed, Message: fmt.Sprintf(format, args...)}
}

// Broken returns the result of a job that could not be carried out.
func Broken(format string, args ...any) Result {
	result := failure(format, args...)
	result.Broken = true
	return result
}

// Undecided returns the result of a job that goes on.
func Undecided(format string, args ...any) Result {
	return Result{Message: fmt.Sprintf(format, args...)}
}

// Validate finds what is wrong with a job without running it.
func Validate(job Job, hosts Hosts) error {
	if job.Check.Resource != nil {
		_, objectErr := job.Object()
		_, criteriaErr := job.Criteria()
		return errors.Join(job.NeedAccount(), objectErr, criteriaErr)
	}
	spec := job.Check.HTTP
	_, requestErr := job.Request(context.Background(), hosts)
	_, criteriaErr := job.Criteria()
	errs := []error{requestErr, criteriaErr}
	if spec.HeadersFromSecret != "" {
		errs = append(errs, job.NeedAccount())
	}
	if interval := job.Interval(); interval < time.Second {
		errs = append(errs, errors.New("the interval must be at least 1s"))
	} else if (interval.Seconds() * float64(spec.Successes-1)) >= Timeout(job.Check).Seconds() {
		errs = append(errs, fmt.Errorf("%d successes at an interval of %s do not fit in the timeout", spec.Successes, interval))
	}
	return errors.Join(errs...)
}

// Timeout returns how long a check has to pass.
func Timeout(check v1alpha1.Check) time.Duration { return check.Timeout.Or(5 * time.Minute) }

// NeedAccount fails if the job has no service account.
func (j Job) NeedAccount() error {
	if j.ServiceAccount == "" {
		return errors.New("it needs spec.serviceAccountName, the account whose rights it uses")
	}
	return nil
}
