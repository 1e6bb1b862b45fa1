-- The vectors that wait to join the vector indexes. Until they do, they are null in descriptors.
CREATE TABLE huedex.newcomers (
    id bigint PRIMARY KEY,
    v0 @pgvector@.halfvec(128),
    v1 @pgvector@.halfvec(128),
    v2 @pgvector@.halfvec(192),
    v3 @pgvector@.halfvec(192)
);

CREATE VIEW huedex.new_entries AS SELECT * FROM huedex.entries WHERE id IN (SELECT id FROM huedex.newcomers);
