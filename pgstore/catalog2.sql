-- The id is a digest of the kind and the key, which may be too long for a B-tree.
CREATE TABLE huedex.notes (
    id    uuid PRIMARY KEY,
    kind  bytea NOT NULL,
    key   bytea NOT NULL,
    value bytea NOT NULL
);
CREATE INDEX ON huedex.notes (kind);

-- This is set before the first vector index is built. From then on, writers put vectors into newcomers.
ALTER TABLE huedex.state ADD has_graphs boolean NOT NULL DEFAULT false;
UPDATE huedex.state SET has_graphs = EXISTS (SELECT FROM huedex.columns WHERE indexed);
