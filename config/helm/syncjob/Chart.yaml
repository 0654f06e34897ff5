apiVersion: v2
name: syncjob
description: Makes an Argo CD sync a Kubernetes Job.
type: application
kubeVersion: ">=1.30.0-0"
# `make dist` sets both.
version: 0.0.0-dev
appVersion: dev
