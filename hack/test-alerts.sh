#!/usr/bin/env bash
# Tests the alert rules, and has Prometheus parse the dashboard's queries. The argument is promtool.
set -euo pipefail
cd "$(dirname "$0")/.."
promtool=${1:?usage: test-alerts.sh PROMTOOL}
queries=$(mktemp)
trap 'rm -f "$queries"' EXIT

# promtool parses queries only as rules. A JSON string is a YAML string too.
{
  echo 'groups: [{name: dashboard, rules: ['
  grep '^ *"expr": ' config/monitoring/dashboard.json | sed -E 's/,$//; s/\$__(rate_)?interval/5m/g' |
    awk '{ print "  {record: query" NR ", " $0 "}," }'
  echo ']}]'
} >"$queries"
"$promtool" check rules config/monitoring/alerts.yaml "$queries"
"$promtool" test rules config/monitoring/alerts_test.yaml
