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
