-- What is small and shared. With shards, it stays on the coordinator.
-- Names are bytea throughout, since a path may be any bytes.

CREATE TABLE huedex.state (
    version     integer NOT NULL DEFAULT 0,
    identity    uuid    NOT NULL DEFAULT gen_random_uuid(),
    shards      integer NOT NULL DEFAULT 0,
    last_id     bigint  NOT NULL DEFAULT 0,
    last_folder bigint  NOT NULL DEFAULT 0,
    last_column integer NOT NULL DEFAULT 0
);
INSERT INTO huedex.state DEFAULT VALUES;

CREATE TABLE huedex.folders (
    id      bigint PRIMARY KEY,
    host    bytea   NOT NULL,
    path    bytea   NOT NULL,
    exclude bytea[] NOT NULL,
    offline boolean NOT NULL
);

-- A column's descriptors are in descriptors.d<slot>, and their vectors in v<vector_slot>, unless that is -1.
CREATE TABLE huedex.columns (
    serial      integer PRIMARY KEY,
    spec        text    NOT NULL,
    version     integer NOT NULL,
    pipeline    integer NOT NULL,
    width       integer NOT NULL,
    slot        integer NOT NULL UNIQUE,
    vector_slot integer NOT NULL,
    indexed     boolean NOT NULL DEFAULT false
);

CREATE TABLE huedex.skips (
    place     uuid PRIMARY KEY,
    dir_place uuid   NOT NULL,
    folder    bigint NOT NULL,
    key       bytea  NOT NULL,
    dir       bytea  NOT NULL,
    stamp     bigint NOT NULL,
    kind      bytea  NOT NULL,
    reason    bytea  NOT NULL
);
CREATE INDEX ON huedex.skips (dir_place);
