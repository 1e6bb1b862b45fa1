-- The pictures. A picture has at most one row in each table, all on the same node.

-- What changes often is apart from the descriptors, so that a tag or a move leaves the vector indexes alone.
CREATE TABLE huedex.pictures (
    id        bigint PRIMARY KEY,
    folder    bigint   NOT NULL,
    stamp     bigint   NOT NULL,
    bytes     bigint   NOT NULL,
    taken     bigint,
    -- One bit for each slot that holds no descriptor of this picture, whatever bytes are there.
    lacks     bigint   NOT NULL,
    width     integer  NOT NULL,
    height    integer  NOT NULL,
    format    smallint NOT NULL,
    missing   boolean  NOT NULL,
    hash      uuid     NOT NULL,
    -- Digests of the folder with the key and with the dir, which may be too long for a B-tree.
    place     uuid     NOT NULL,
    dir_place uuid     NOT NULL,
    key       bytea    NOT NULL,
    dir       bytea    NOT NULL,
    tags      jsonb
);
CREATE UNIQUE INDEX ON huedex.pictures (place) WHERE NOT missing;
CREATE INDEX ON huedex.pictures (place) WHERE missing;
CREATE INDEX ON huedex.pictures (dir_place) WHERE folder <> 0;
CREATE INDEX ON huedex.pictures (hash);
CREATE INDEX ON huedex.pictures (lacks) WHERE lacks <> 0;
CREATE INDEX ON huedex.pictures USING gin (tags) WHERE tags IS NOT NULL;

-- The slots are there from the start, so that adding a method alters no table on any shard.
-- A row stays in its page, uncompressed, as long as it fits.
CREATE TABLE huedex.descriptors (id bigint PRIMARY KEY) WITH (toast_tuple_target = 8160);
DO $$ BEGIN
    FOR slot IN 0..3 LOOP
        EXECUTE format('ALTER TABLE huedex.descriptors ADD v%s @pgvector@.halfvec(%s), ALTER v%1$s SET STATISTICS 0',
            slot, (ARRAY[128, 128, 192, 192])[slot + 1]);
    END LOOP;
    FOR slot IN 0..31 LOOP
        EXECUTE format('ALTER TABLE huedex.descriptors ADD d%s bytea, ALTER d%1$s SET STATISTICS 0, ALTER d%1$s SET STORAGE EXTERNAL', slot);
    END LOOP;
END $$;

CREATE TABLE huedex.copies (id bigint PRIMARY KEY, picture bytea NOT NULL);
ALTER TABLE huedex.copies ALTER picture SET STORAGE EXTERNAL;

-- To a coordinator this is one table, so a shard gets a filter, an order and a limit together.
CREATE VIEW huedex.entries AS SELECT * FROM huedex.pictures LEFT JOIN huedex.descriptors USING (id);

CREATE VIEW huedex.tag_names AS SELECT DISTINCT jsonb_object_keys(tags) AS name FROM huedex.pictures WHERE tags IS NOT NULL AND NOT missing;

CREATE VIEW huedex.sizes AS
SELECT relname::text AS name, relkind = 'r' AS is_table, pg_total_relation_size(oid) AS bytes
FROM pg_class LEFT JOIN pg_index ON indexrelid = oid
WHERE relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = 'huedex') AND (relkind = 'r' OR indisvalid);
