-- The id is a digest of the kind and the key, which may be too long for a B-tree.
CREATE TABLE huedex.notes (
    id    uuid PRIMARY KEY,
    kind  bytea NOT NULL,
    key   bytea NOT NULL,
    value bytea NOT NULL
);
CREATE INDEX ON huedex.notes (kind);

-- Whoever could use the index before still can: the new table takes the owner and the grants of an old one.
DO $$
DECLARE
    granted record;
BEGIN
    EXECUTE format('ALTER TABLE huedex.notes OWNER TO %s',
        (SELECT relowner::regrole FROM pg_class WHERE oid = 'huedex.folders'::regclass));
    FOR granted IN SELECT (aclexplode(relacl)).* FROM pg_class WHERE oid = 'huedex.folders'::regclass LOOP
        EXECUTE format('GRANT %s ON huedex.notes TO %s', granted.privilege_type,
            CASE granted.grantee WHEN 0 THEN 'PUBLIC' ELSE granted.grantee::regrole::text END);
    END LOOP;
END $$;
