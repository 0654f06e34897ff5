#!/usr/bin/env bash
# Installs one tool into bin/tools. Go is enough; with micromamba on PATH, conda-forge's builds save compiling.
set -euo pipefail
cd "$(dirname "$0")/.."
source hack/tools/versions.sh
tools=$PWD/bin/tools
mkdir -p "$tools"

# step MESSAGE COMMAND...: runs a long command, showing that it is alive, and its output only if it fails.
step() {
  echo "==> $1"
  shift
  local log status=0
  log=$(mktemp)
  (while sleep 30 && kill -0 $$ 2>/dev/null; do echo "    still working (${SECONDS}s)" >&3; done) 3>&1 >/dev/null 2>&1 &
  local ticker=$!
  "$@" >"$log" 2>&1 || status=$?
  kill "$ticker" 2>/dev/null || true
  wait "$ticker" 2>/dev/null || true
  [ "$status" = 0 ] || cat "$log" >&2
  rm -f "$log"
  return "$status"
}

has_conda() { command -v micromamba >/dev/null; }

# from_conda NAME SPEC...: links bin/tools/NAME to a program of the packages, or to their folder if there is none.
from_conda() {
  local name=$1 prefix=$tools/conda/$1
  shift
  rm -rf "$prefix"
  step "Fetching $* from conda-forge" micromamba create --yes --prefix "$prefix" --override-channels --channel conda-forge "$@"
  if [ -e "$prefix/bin/$name" ]; then link "$prefix/bin/$name" "$name"; else link "$prefix/bin" "$name"; fi
}

link() {
  rm -f "${tools:?}/$2"
  ln -s "$1" "$tools/$2"
}

from_go() {
  step "Building $1 (up to a few minutes the first time)" env GOBIN="$tools" go install "$1"
}

# program NAME CONDA_PACKAGE GO_PACKAGE VERSION
program() {
  if has_conda; then from_conda "$1" "$2=$4"; else rm -f "${tools:?}/$1" && from_go "$3@v$4"; fi
}

# in_argocd VERSION ARGUMENT...: runs go in that release's module, with the toolchain that the module names, if any. The go
# command fetches it like a module. GOTOOLCHAIN=local, which many installations set, would ignore the line.
in_argocd() {
  local module=hack/tools/argocd-$1 toolchain
  shift
  toolchain=$(awk '$1 == "toolchain" { print $2 }' "$module/go.mod")
  env ${toolchain:+GOTOOLCHAIN=$toolchain} go -C "$module" "$@"
}

case ${1:?usage: install-tool.sh TOOL [ARGOCD_VERSION]} in
kubernetes | oldest-kubernetes)
  [ "$1" = kubernetes ] || KUBERNETES_VERSION=$OLDEST_KUBERNETES_VERSION
  if has_conda; then
    from_conda "$1" "kubernetes-server=$KUBERNETES_VERSION" "kubernetes-client=$KUBERNETES_VERSION" etcd
  else
    from_go "sigs.k8s.io/controller-runtime/tools/setup-envtest@v$SETUP_ENVTEST_VERSION"
    step "Fetching kube-apiserver, etcd and kubectl $KUBERNETES_VERSION" "$tools/setup-envtest" use "$KUBERNETES_VERSION" || {
      echo "Could not fetch them. Put micromamba on PATH, or set KUBEBUILDER_ASSETS to a folder that has all three." >&2
      exit 1
    }
    link "$("$tools/setup-envtest" use "$KUBERNETES_VERSION" --installed-only --print path)" "$1"
  fi
  ;;
argocd)
  # It appears whole or not at all, since CI builds it while tests are about to need it.
  built=$tools/argocd-$2/argocd.$$
  step "Building Argo CD $2 from its source (several minutes the first time)" in_argocd "$2" build -ldflags='-s -w' -o "$built" tool
  mv "$built" "$tools/argocd-$2/argocd"
  exit
  ;;
argocd-crds)
  module=$(awk '$1 == "tool" { sub("/cmd$", "", $2); print $2 }' "hack/tools/argocd-$2/go.mod")
  step "Fetching the source of Argo CD $2" in_argocd "$2" mod download "$module"
  source=$(in_argocd "$2" list -m -f '{{.Dir}}' "$module")
  mkdir -p "$tools/argocd-$2/crds"
  install -m 644 "$source"/manifests/crds/*-crd.yaml "$tools/argocd-$2/crds"
  # The repo server runs this script for every render.
  install -m 755 "$source/hack/git-verify-wrapper.sh" "$tools/argocd-$2"
  touch "$tools/argocd-$2/crds"
  exit
  ;;
helm) program helm kubernetes-helm helm.sh/helm/v3/cmd/helm "$HELM_VERSION" ;;
kustomize) program kustomize kustomize sigs.k8s.io/kustomize/kustomize/v5 "$KUSTOMIZE_VERSION" ;;
golangci-lint) program golangci-lint golangci-lint github.com/golangci/golangci-lint/v2/cmd/golangci-lint "$GOLANGCI_LINT_VERSION" ;;
promtool)
  # `go install` refuses Prometheus's module, and conda-forge's package lacks promtool. Installing Debian's would start a
  # server, so it is only unpacked.
  if command -v promtool >/dev/null; then
    link "$(command -v promtool)" promtool
    exit
  fi
  command -v apt-get >/dev/null || { echo "promtool, which comes with Prometheus, must be on PATH." >&2 && exit 1; }
  package=$(apt-cache show promtool 2>/dev/null | grep -q '^Package:' && echo promtool || echo prometheus)
  unpacked=$(mktemp -d)
  trap 'rm -rf "$unpacked"' EXIT
  (cd "$unpacked" && step "Fetching Debian's $package" apt-get download "$package" && dpkg-deb --extract ./*.deb .)
  install "$unpacked/usr/bin/promtool" "$tools/promtool"
  ;;
gitea)
  # `go install` refuses Gitea's module.
  if has_conda; then
    from_conda gitea "gitea=$GITEA_VERSION"
  elif command -v gitea >/dev/null; then
    link "$(command -v gitea)" gitea
    exit
  else
    echo "Could not install Gitea. Put micromamba or gitea on PATH, or set GITEA_BIN to a gitea binary." >&2
    exit 1
  fi
  ;;
controller-gen) from_go "sigs.k8s.io/controller-tools/cmd/controller-gen@v$CONTROLLER_GEN_VERSION" ;;
crd-ref-docs) from_go "github.com/elastic/crd-ref-docs@v$CRD_REF_DOCS_VERSION" ;;
*)
  echo "install-tool.sh: no such tool: $1" >&2
  exit 2
  ;;
esac
touch "$tools/$1"
