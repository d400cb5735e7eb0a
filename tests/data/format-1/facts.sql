CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE journal (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    actor TEXT NOT NULL,
    action TEXT NOT NULL,
    detail TEXT NOT NULL,  -- JSON; never a drawer's text
    subject TEXT,          -- the id of the drawer or fact, if it concerns one
    target TEXT,           -- the other end of a link
    actor_key TEXT,
    author_key TEXT,       -- of a drawer's added_by
    episode TEXT,
    reason TEXT,
    wing_key TEXT,         -- of the one wing that it concerns
    fence TEXT             -- the wings that its actor was limited to
);
CREATE INDEX journal_by_time ON journal (at);
CREATE INDEX journal_by_subject ON journal (subject) WHERE subject IS NOT NULL;
CREATE INDEX journal_by_target ON journal (target) WHERE target IS NOT NULL;
CREATE INDEX journal_by_episode ON journal (episode) WHERE episode IS NOT NULL;
CREATE TABLE marks (key TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE entities (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,  -- with credentials masked
    original TEXT        -- if it held any
);
CREATE TABLE predicates (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    facts INTEGER NOT NULL DEFAULT 0,  -- believed now
    closed INTEGER NOT NULL DEFAULT 0  -- of those, how many have an end
);
CREATE TABLE statements (
    id INTEGER PRIMARY KEY,
    fact INTEGER NOT NULL,  -- the id of the fact's first statement
    subject INTEGER NOT NULL,
    predicate INTEGER NOT NULL,
    object INTEGER NOT NULL,
    valid_from TEXT,
    valid_to TEXT,
    begins INTEGER NOT NULL,
    ends INTEGER NOT NULL,
    firm INTEGER NOT NULL,
    confidence REAL,
    source_file TEXT,
    source_drawer_id TEXT,
    correction TEXT,
    accounts TEXT,  -- JSON: what was said under other names, if anything
    action TEXT NOT NULL,
    actor TEXT NOT NULL,
    recorded INTEGER NOT NULL,
    replaced INTEGER,
    retraction TEXT,  -- why, if it was replaced by nothing
    joined INTEGER    -- the fact that took it in, if it was replaced so
);
CREATE INDEX statements_by_subject ON statements (subject, predicate, object);
CREATE INDEX statements_by_object ON statements (object, predicate, subject);
CREATE INDEX statements_by_start ON statements (begins);
CREATE INDEX statements_by_end ON statements (ends) WHERE valid_to IS NOT NULL;
CREATE INDEX statements_by_predicate_start ON statements (predicate, begins);
CREATE INDEX statements_by_predicate_end ON statements (predicate, ends) WHERE valid_to IS NOT NULL;
CREATE INDEX statements_by_drawer ON statements (source_drawer_id) WHERE source_drawer_id IS NOT NULL;
CREATE INDEX statements_corrected ON statements (fact) WHERE retraction IS NOT NULL OR correction IS NOT NULL;
CREATE INDEX statements_by_fact ON statements (fact) WHERE fact != id;
CREATE TABLE maybe_unused (entity INTEGER PRIMARY KEY);
CREATE TABLE dated_calls (
    subject INTEGER NOT NULL,
    predicate INTEGER NOT NULL,
    object INTEGER NOT NULL,
    kind TEXT NOT NULL,
    start TEXT NOT NULL,
    finish TEXT NOT NULL,
    PRIMARY KEY (subject, predicate, object, kind, start, finish)
) WITHOUT ROWID;
CREATE TABLE aliases (
    alias INTEGER NOT NULL,
    canonical INTEGER NOT NULL,
    reason TEXT,
    recorded INTEGER NOT NULL,
    replaced INTEGER
);
CREATE INDEX aliases_by_alias ON aliases (alias);
CREATE INDEX aliases_by_canonical ON aliases (canonical);
CREATE TABLE snapshots (source TEXT NOT NULL, date TEXT NOT NULL, PRIMARY KEY (source, date));
CREATE TABLE listings (
    subject INTEGER NOT NULL,
    predicate INTEGER NOT NULL,
    object INTEGER NOT NULL,
    source TEXT NOT NULL,
    is_latest INTEGER NOT NULL,
    PRIMARY KEY (subject, predicate, object, source)
) WITHOUT ROWID;
CREATE TABLE staged (upload TEXT NOT NULL, part INTEGER NOT NULL, at INTEGER NOT NULL, rows TEXT NOT NULL);
INSERT INTO meta VALUES ('timezone', 'UTC');
INSERT INTO meta VALUES ('symmetric', 'adjacent_to bgp_peer cdp_neighbor connected_to connects_to eigrp_neighbor ha_peer isis_neighbor linked_to lldp_neighbor mlag_peer ospf_neighbor peers_with vpc_peer');
INSERT INTO journal VALUES (1, 1772323200000000, 'test', 'kg_add', '{"fact_id": "fact_1", "fact": ["R1", "runs_version", "17.9.4a"], "window": "from 2025-06-01, with no end"}', 'fact_1', NULL, 'test', NULL, NULL, NULL, NULL, NULL);
INSERT INTO journal VALUES (2, 1772323200000001, 'test', 'kg_add', '{"fact_id": "fact_2", "fact": ["r1.example.net", "bgp_peer", "AS174"], "window": "from 2025, with no end"}', 'fact_2', NULL, 'test', NULL, NULL, NULL, NULL, NULL);
INSERT INTO journal VALUES (3, 1772323200000002, 'test', 'kg_add', '{"fact_id": "fact_3", "fact": ["R1", "snmp_community", "********"], "window": "from an unknown start, with no end"}', 'fact_3', NULL, 'test', NULL, NULL, NULL, NULL, NULL);
INSERT INTO journal VALUES (4, 1772323200000003, 'test', 'kg_import', '{"source": "inventory", "snapshot": "2026-02-01", "added": 1, "ended": 0}', NULL, NULL, 'test', NULL, NULL, NULL, NULL, NULL);
INSERT INTO journal VALUES (5, 1773532800000000, 'test', 'kg_supersede', '{"old_object": "17.9.4a", "fact_id": "fact_6", "fact": ["R1", "runs_version", "17.12.1"], "window": "from 2026-03-15, with no end"}', 'fact_6', NULL, 'test', NULL, 'episode_ee9aa793', NULL, NULL, NULL);
INSERT INTO journal VALUES (6, 1773532800000001, 'test', 'kg_correct', '{"retracted": false, "fact_id": "fact_2", "fact": ["r1.example.net", "bgp_peer", "AS174"], "window": "from 2024, with no end"}', 'fact_2', NULL, 'test', NULL, NULL, 'the contract', NULL, NULL);
INSERT INTO journal VALUES (7, 1773532800000002, 'test', 'kg_alias', '{"change": "merge", "canonical": "R1", "alias": "r1.example.net"}', NULL, NULL, 'test', NULL, NULL, NULL, NULL, NULL);
INSERT INTO entities VALUES (1, 'r1', 'R1', NULL);
INSERT INTO entities VALUES (2, '<version:17.9.4.a>', '17.9.4a', NULL);
INSERT INTO entities VALUES (3, 'r1.example.net', 'r1.example.net', NULL);
INSERT INTO entities VALUES (4, '<as:174>', 'AS174', NULL);
INSERT INTO entities VALUES (5, '
44d8c451582034635c1ff05d15270f94249f16e06285fc9e5532c2bcb940b352', '********', 's3cr3tW0rd');
INSERT INTO entities VALUES (6, 'r2', 'R2', NULL);
INSERT INTO entities VALUES (7, 'lab', 'lab', NULL);
INSERT INTO entities VALUES (8, '<version:17.12.1>', '17.12.1', NULL);
INSERT INTO predicates VALUES (1, 'runs_version', 'runs_version', 2, 1);
INSERT INTO predicates VALUES (2, 'bgp_peer', 'bgp_peer', 1, 0);
INSERT INTO predicates VALUES (3, 'snmp_community', 'snmp_community', 1, 0);
INSERT INTO predicates VALUES (4, 'located_in', 'located_in', 1, 0);
INSERT INTO statements VALUES (1, 1, 1, 1, 2, '2025-06-01', NULL, 1748736000000000, 4611686018427387904, 0, NULL, NULL, 'drawer_campus_changes_42415cba1857c88e', NULL, NULL, 'kg_add', 'test', 1772323200000000, 1773532800000000, NULL, NULL);
INSERT INTO statements VALUES (2, 2, 3, 2, 4, '2025', NULL, 1735689600000000, 4611686018427387904, 0, NULL, NULL, NULL, NULL, NULL, 'kg_add', 'test', 1772323200000001, 1773532800000001, NULL, NULL);
INSERT INTO statements VALUES (3, 3, 1, 3, 5, NULL, NULL, -4611686018427387904, 4611686018427387904, 0, NULL, NULL, NULL, NULL, NULL, 'kg_add', 'test', 1772323200000002, NULL, NULL, NULL);
INSERT INTO statements VALUES (4, 4, 6, 4, 7, '2026-02-01', NULL, 1769904000000000, 4611686018427387904, 0, NULL, 'inventory', NULL, NULL, NULL, 'kg_import', 'test', 1772323200000003, NULL, NULL, NULL);
INSERT INTO statements VALUES (5, 1, 1, 1, 2, '2025-06-01', '2026-03-15', 1748736000000000, 1773532800000000, 1, NULL, NULL, 'drawer_campus_changes_42415cba1857c88e', NULL, NULL, 'kg_supersede', 'test', 1773532800000000, NULL, NULL, NULL);
INSERT INTO statements VALUES (6, 6, 1, 1, 8, '2026-03-15', NULL, 1773532800000000, 4611686018427387904, 0, NULL, NULL, NULL, NULL, NULL, 'kg_supersede', 'test', 1773532800000000, NULL, NULL, NULL);
INSERT INTO statements VALUES (7, 2, 3, 2, 4, '2024', NULL, 1704067200000000, 4611686018427387904, 0, NULL, NULL, NULL, 'the contract', NULL, 'kg_correct', 'test', 1773532800000001, 1773532800000002, NULL, NULL);
INSERT INTO statements VALUES (8, 2, 1, 2, 4, '2024', NULL, 1704067200000000, 4611686018427387904, 0, NULL, NULL, NULL, 'the contract', '[[3, 4]]', 'kg_alias', 'test', 1773532800000002, NULL, NULL, NULL);
INSERT INTO maybe_unused VALUES (1);
INSERT INTO maybe_unused VALUES (3);
INSERT INTO maybe_unused VALUES (4);
INSERT INTO dated_calls VALUES (1, 1, 2, 'add', '2025-06-01', '');
INSERT INTO dated_calls VALUES (1, 1, 8, 'add', '2026-03-15', '');
INSERT INTO dated_calls VALUES (3, 2, 4, 'add', '2025', '');
INSERT INTO dated_calls VALUES (6, 4, 7, 'add', '2026-02-01', '');
INSERT INTO aliases VALUES (3, 1, NULL, 1773532800000002, NULL);
INSERT INTO snapshots VALUES ('inventory', '2026-02-01');
INSERT INTO listings VALUES (6, 4, 7, 'inventory', 1);
PRAGMA user_version = 1;
PRAGMA journal_mode = WAL;
