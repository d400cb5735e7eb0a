#!/bin/sh
# Three days of one agent. On the second its user corrects it; on the third it wakes up knowing better.
set -eu
. "$(dirname "$0")/common.sh"
wake() { call wake_up '{"agent_name": "netops", "wing": "leeds"}'; }
ask() { call recall '{"wing": "leeds", "prompt": "Which port do we use for uplinks on the access switches?"}'; }
field() { python3 -c 'import json, sys; print(json.load(sys.stdin)[sys.argv[1]])' "$1"; }

step "Monday: nothing is known yet"
wake
ask
call context '{"domain": "role", "text": "Runs the Leeds campus. Changes only after 18:00."}'
note=$(call add_drawer '{"wing": "leeds", "room": "standards", "kind": "decision", "occurred_at": "2026-04-06",
  "content": "Access switches use Gi0/1 for uplinks."}' | field drawer_id)
call kg_add '{"subject": "sw-a1", "predicate": "uplink_port", "object": "Gi0/1", "valid_from": "2026-04-06"}'
call diary_write '{"agent_name": "netops", "occurred_at": "2026-04-06", "entry": "Cabled sw-a1. sw-a2 is next."}'

step "Tuesday: the user corrects the agent, which changes the switch"
wake
ask
correction=$(call capture '{"wing": "leeds", "text": "Actually, use Gi0/2 for uplinks at this site."}' |
  python3 -c 'import json, sys; print(json.load(sys.stdin)["drawers"][0]["drawer_id"])')
episode=$(call episode '{"action": "open", "title": "Move the uplink of sw-a1"}' | field episode_id)
call link '{"source_id": "'"$correction"'", "target_id": "'"$note"'", "relation": "supersedes",
  "episode_id": "'"$episode"'"}'
call kg_supersede '{"subject": "sw-a1", "predicate": "uplink_port", "old_object": "Gi0/1", "new_object": "Gi0/2",
  "at": "2026-04-07", "episode_id": "'"$episode"'", "reason": "the site standard"}'
call episode '{"action": "close", "episode_id": "'"$episode"'", "outcome": "The link is up"}'
call diary_write '{"agent_name": "netops", "occurred_at": "2026-04-07", "entry": "Moved the uplink of sw-a1 to Gi0/2."}'

step "Wednesday"
wake
ask
