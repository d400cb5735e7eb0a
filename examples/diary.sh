#!/bin/sh
# An agent keeps a diary in AAAK. It reads it back as written; people read and search it in plain words.
set -eu
. "$(dirname "$0")/common.sh"

step "Two sessions end"
call diary_write '{"agent_name": "netops", "topic": "incidents", "occurred_at": "2026-04-02",
  "entry": "SESSION:2026-04-02|edge-r1.Gi0/1.flapped.12x→replaced.optic|⚠spares.low|★★★★"}'
call diary_write '{"agent_name": "netops", "occurred_at": "2026-04-03", "entry": "SESSION:2026-04-03|checks.clean|★"}'

step "The next one begins"
call diary_read '{"agent_name": "netops", "last_n": 2}'

step "An engineer reads along"
mempalace diary netops --plain
mempalace search "which transceiver was swapped?" --limit 1
