# The Argo CD release of the sandbox: 3.2 or 2.14. ARGOCD_BIN names any other binary.
export ARGOCD_VERSION ?= 3.2
IMAGE ?= syncjob-controller:dev
# The race detector needs a C compiler. Without one, use RACE= .
RACE ?= -race

TOOLS := bin/tools
KUBERNETES := $(if $(KUBEBUILDER_ASSETS),,$(TOOLS)/kubernetes)
ARGOCD := $(TOOLS)/argocd-$(ARGOCD_VERSION)/crds $(if $(ARGOCD_BIN),,$(TOOLS)/argocd-$(ARGOCD_VERSION)/argocd)
GENERATORS := $(TOOLS)/controller-gen $(TOOLS)/crd-ref-docs

.DEFAULT_GOAL := help
.NOTPARALLEL:
.PHONY: help demo sandbox build image test test-unit test-integration test-e2e test-browser test-oldest-kubernetes tools generate verify lint clean bin/sandbox

help: ## List the targets.
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-24s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

demo: bin/sandbox ## Sync and promote on a throwaway Kubernetes and Argo CD, then clean up.
	@exec bin/sandbox demo

sandbox: bin/sandbox ## Leave the same installation running, to play with.
	@exec bin/sandbox play

build: ## Build the controller and the CLI into bin/.
	@echo "==> Building syncjob (about 5 minutes the first time)"
	@go build -o bin/ ./cmd/...

bin/sandbox: $(KUBERNETES) $(ARGOCD) build
	@go build -o $@ ./test/sandbox/cmd

image: ## Build the controller's image as $(IMAGE). Needs Docker.
	docker build -t $(IMAGE) .

test: test-unit test-integration test-e2e test-browser ## Run all tests.

test-unit: ## Run the tests that need no servers.
	go test $(RACE) ./api/... ./cmd/... ./internal/...

test-integration: $(KUBERNETES) $(TOOLS)/argocd-$(ARGOCD_VERSION)/crds ## Run the tests on a real Kubernetes API server.
	go test $(RACE) -count=1 -timeout=15m ./test/integration/... $(TESTFLAGS)

test-e2e: $(KUBERNETES) $(ARGOCD) $(TOOLS)/helm $(TOOLS)/kustomize ## Run the tests on real Argo CD.
	go test $(RACE) -count=1 -timeout=30m -parallel=6 ./test/e2e/... $(TESTFLAGS)

test-browser: $(KUBERNETES) $(ARGOCD) ## Test the dashboard in a real browser. Needs Chromium.
	go test $(RACE) -count=1 -timeout=15m ./test/browser/... $(TESTFLAGS)

# Older API servers price CEL rules higher, and refuse a CRD that is over their budget.
test-oldest-kubernetes: $(TOOLS)/oldest-kubernetes $(TOOLS)/argocd-$(ARGOCD_VERSION)/crds ## Test the schemas on the oldest supported Kubernetes.
	KUBEBUILDER_ASSETS=$(abspath $<) go test $(RACE) -count=1 ./test/integration/... -ginkgo.focus=schema

tools: $(KUBERNETES) $(ARGOCD) $(TOOLS)/helm $(TOOLS)/kustomize $(GENERATORS) $(TOOLS)/golangci-lint ## Fetch or build every tool.

generate: $(GENERATORS) ## Regenerate the deep copies, CRDs, RBAC and API reference.
	hack/generate.sh

verify: $(GENERATORS) lint ## Check that generated files and go.mod are current, and lint.
	hack/generate.sh --check
	go mod tidy -diff

# With the race flag, these share compiled dependencies with the tests. golangci-lint's cache holds paths, so each
# checkout has its own.
lint: $(TOOLS)/golangci-lint ## Run go vet and golangci-lint on all code.
	go vet $(RACE) ./...
	GOLANGCI_LINT_CACHE=$(abspath bin/lint-cache) GOFLAGS="$$(go env GOFLAGS) $(RACE)" $(TOOLS)/golangci-lint run ./...

clean: ## Remove bin/, tools included.
	rm -rf bin

$(TOOLS)/argocd-%/argocd: hack/tools/argocd-%/go.mod
	@hack/install-tool.sh argocd $*

$(TOOLS)/argocd-%/crds: hack/tools/argocd-%/go.mod
	@hack/install-tool.sh argocd-crds $*

$(TOOLS)/kubernetes $(TOOLS)/oldest-kubernetes $(TOOLS)/helm $(TOOLS)/kustomize $(TOOLS)/golangci-lint $(GENERATORS): hack/tools/versions.sh
	@hack/install-tool.sh $(@F)
