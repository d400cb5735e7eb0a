#!/bin/sh
# A year of a small network, and the questions of a post-mortem: branch-2 was offline on the night of 9 September 2025.
set -eu
. "$(dirname "$0")/common.sh"

inventory() { printf 'device,runs_version,located_in\n%s\n' "$2" | mempalace import - --source inventory --snapshot "$1"; }

step "Inventory exports: an upgrade in March, and one in June that is rolled back"
inventory 2025-01-06 "edge-1,17.9.4a,hq
edge-2,17.9.4a,hq"
inventory 2025-03-15 "edge-1,17.12.1,hq
edge-2,17.9.4a,hq"
inventory 2025-06-02 "edge-1,17.12.1,hq
edge-2,17.12.1,hq"
inventory 2025-06-04 "edge-1,17.12.1,hq
edge-2,17.9.4a,hq"

step "Cabling, and a peering that flaps"
mempalace import - <<'FACTS'
subject,predicate,object,valid_from,valid_to
edge-1,bgp_peer,AS64500,2025-01-06,
edge-1,connects_to,core,2025-01-06,
edge-2,connects_to,core,2025-01-06,
branch-1,connects_to,edge-1,2025-01-06,
branch-2,connects_to,edge-2,2025-01-06,
branch-2,connects_to,edge-1,2025-02-10,
edge-2,bgp_peer,AS64501,2025-01-06,2025-09-09T02:10Z
edge-2,bgp_peer,AS64501,2025-09-09T02:25Z,2025-09-09T02:40Z
edge-2,bgp_peer,AS64501,2025-09-09T04:05Z,
FACTS

step "What changed that night?"
mempalace diff 2025-09-09 2025-09-09

step "Which routers ran anything below 17.12?"
mempalace snapshot 2025-09-09 --version '<17.12'

step "By our records, branch-2 had another way out"
mempalace path branch-2 AS64500 --as-of 2025-09-09

step "A late correction: that circuit had been cancelled"
believed=$(python3 -c 'import datetime as d; print(d.datetime.now(d.timezone.utc).isoformat())')
backup=$(mempalace snapshot --subject branch-2 --object edge-1 --csv | tail -n 1 | cut -d, -f6)
mempalace correct "$backup" --valid-to 2025-07-31 --reason "the carrier's invoice shows it ceased in July"

step "What did the loss of edge-2 cut off?"
mempalace impact edge-2 --as-of 2025-09-09 --predicate connects_to

step "And what did we believe that it would?"
mempalace impact edge-2 --as-of 2025-09-09 --predicate connects_to --known-at "$believed"

step "The year of edge-2"
mempalace timeline edge-2 --until 2025
