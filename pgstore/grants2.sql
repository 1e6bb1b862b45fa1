-- Whoever could use the index before still can: what schema 2 adds takes the owner and the grants of an old table.
DO $$
DECLARE
    added   text;
    granted record;
BEGIN
    FOR added IN SELECT oid::regclass FROM pg_class WHERE relnamespace = 'huedex'::regnamespace
        AND relname IN ('notes', 'changes', 'last_change', 'restoring', 'newcomers', 'new_entries')
    LOOP
        EXECUTE format('ALTER TABLE %s OWNER TO %s', added,
            (SELECT relowner::regrole FROM pg_class WHERE oid = 'huedex.folders'::regclass));
        FOR granted IN SELECT (aclexplode(relacl)).* FROM pg_class WHERE oid = 'huedex.folders'::regclass LOOP
            EXECUTE format('GRANT %s ON %s TO %s', granted.privilege_type, added,
                CASE granted.grantee WHEN 0 THEN 'PUBLIC' ELSE granted.grantee::regrole::text END);
        END LOOP;
    END LOOP;
END $$;
