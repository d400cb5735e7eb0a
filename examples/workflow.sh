#!/bin/sh
# A network agent's session in five steps. Each call starts its own server, as NetClaw's shim does.
# It writes to $MEMPALACE_PALACE_PATH, or without that to a sample palace that is deleted afterwards.
set -eu
. "$(dirname "$0")/common.sh"

step "1. Load the palace's context"
call status '{}'

step "2. Look for what was decided before"
call search '{"query": "BGP migration campus core"}'

step "3. Record a fact about the network"
call kg_add '{"subject": "core-1", "predicate": "bgp_peer", "object": "core-2", "valid_from": "2026-04-08"}'

step "4. File the decision, with its reason"
call add_drawer '{"wing": "campus", "room": "routing-decisions",
  "content": "The campus core now runs eBGP (AS65001) in place of OSPF, so that two vendors can share it."}'

step "5. Write the diary"
call diary_write '{"agent_name": "netops", "entry": "SESSION:2026-04-08|campus.core|OSPF→eBGP|AS65001|★★★★"}'

step "Next time, step 2 finds it"
call search '{"query": "why did we stop using OSPF?", "limit": 1}'
