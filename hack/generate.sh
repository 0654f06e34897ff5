#!/usr/bin/env bash
# Regenerates the files that are derived from the Go code and from config/.
# With --check, fails if any differs, and changes nothing.
set -euo pipefail
cd "$(dirname "$0")/.."
out=$(mktemp -d)
bases=$(mktemp -d)
trap 'rm -rf "$out" "$bases"' EXIT
gen=bin/tools/controller-gen

$gen object paths=./api/... output:object:dir="$out/api/v1alpha1"
$gen crd paths=./api/... output:crd:dir="$out/config/crd"
$gen rbac:roleName=syncjob-controller paths=./controllers/... output:rbac:dir="$out/config/rbac"
$gen rbac:roleName=syncjob-operation paths=./internal/adapter/argocd/operation output:rbac:dir="$out/config/rbac/operation"

# The API server's date-time admits text that Go cannot parse, such as a small t, and one such object would stop every
# list. No marker can add a pattern to all times, those of metav1.Condition included.
export TIME_PATTERN='^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}([.][0-9]{1,9})?(Z|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$'
for crd in "$out"/config/crd/*.yaml; do
  awk '{ print } /^ *format: date-time$/ { sub(/format.*/, ""); print $0 "pattern: " ENVIRON["TIME_PATTERN"] }' "$crd" >"$crd.new"
  mv "$crd.new" "$crd"
done

# install.yaml and the chart are made from the kustomize bases, with the files above in place.
cp -R config/* "$bases"
cp -R "$out"/config/* "$bases"
render() {
  echo "# Generated from config/$1 by \`make generate\`. Do not edit."
  bin/tools/kustomize build "$bases/$1"
}
render default >"$out/config/install.yaml"
files=$out/config/helm/syncjob/files
mkdir -p "$files"
for base in crd rbac rbac/operation rendering engine-executor/{applier,settings} write-back/{capture,secrets} roles admission admission/{mutating,exclusive} monitoring/service-monitor; do
  render "$base" >"$files/${base//\//-}.yaml"
done
cp config/monitoring/{alerts.yaml,dashboard.json} "$files"

mkdir "$out/docs"
bin/tools/crd-ref-docs --log-level=error --source-path=api --config=hack/api-reference/config.yaml \
  --renderer=markdown --templates-dir=hack/api-reference/templates --output-path="$out/docs/api.md"
awk -f hack/reference/reasons.awk api/v1alpha1/reasons.go >"$out/docs/reasons.md"

# The controller compiles only with current deep copies.
[ "${1:-}" = --check ] || cp -R "$out"/api .
go build -o bin/ ./cmd/syncjob-controller
bin/syncjob-controller --help 2>&1 | awk -f hack/reference/flags.awk >"$out/docs/flags.md"

if [ "${1:-}" != --check ]; then
  cp -R "$out"/* .
  exit
fi
stale=0
for file in $(cd "$out" && find . -type f); do
  diff -u "$file" "$out/$file" || stale=1
done
[ "$stale" = 0 ] || echo "Generated files are out of date. Run: make generate" >&2
exit "$stale"
