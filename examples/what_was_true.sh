#!/bin/sh
# What was true on date X: an upgrade and a two-hour outage, asked about afterwards.
set -eu
. "$(dirname "$0")/common.sh"

step "An agent records an upgrade on 15 March"
call kg_add '{"subject": "edge-r1", "predicate": "runs_version", "object": "17.9.4a", "valid_from": "2025-11-02"}'
call kg_invalidate '{"subject": "edge-r1", "predicate": "runs_version", "object": "17.9.4a", "ended": "2026-03-15"}'
call kg_add '{"subject": "edge-r1", "predicate": "runs_version", "object": "17.12.1", "valid_from": "2026-03-15"}'

step "and a peering that drops for two hours on 2 April"
peering='"subject": "edge-r1", "predicate": "bgp_peer", "object": "AS64500"'
call kg_add "{$peering, \"valid_from\": \"2025-06\"}"
call kg_invalidate "{$peering, \"ended\": \"2026-04-02T03:10Z\"}"
call kg_add "{$peering, \"valid_from\": \"2026-04-02T05:20Z\"}"

for date in "14 Mar 2026" "2026-04-02T04:00Z" "2026-04-02"; do
  step "What was true of edge-r1 on $date?"
  mempalace facts edge-r1 --as-of "$date"
done
