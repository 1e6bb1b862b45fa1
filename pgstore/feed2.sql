-- The change feed. The coordinator has one and so has each node, and they may be the same database.
CREATE TABLE IF NOT EXISTS huedex.changes (
    number     bigint PRIMARY KEY,
    token      bigint NOT NULL,
    pictures   bigint[],
    note_kinds bytea[],
    note_keys  bytea[]
);
INSERT INTO huedex.changes VALUES (0, hashtextextended(gen_random_uuid()::text, 0) | 1) ON CONFLICT DO NOTHING;

CREATE OR REPLACE VIEW huedex.last_change AS SELECT number, token FROM huedex.changes ORDER BY number DESC LIMIT 1;

-- pg_restore gives each table its primary key only after its rows, and may bring the feed back first.
CREATE OR REPLACE VIEW huedex.restoring AS
SELECT count(*) > 0 AS restoring FROM pg_class
WHERE relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = 'huedex') AND relkind = 'r'
    AND relname IN ('changes', 'columns', 'descriptors', 'folders', 'notes', 'pictures')
    AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = pg_class.oid AND indisprimary);
