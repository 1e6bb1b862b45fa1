package pgstore

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/huedex/huedex/internal/store"
)

// The change feed names the pictures and notes that each commit touched, and a mirror then reads
// their present state. A write is atomic only within one database, so the coordinator and each
// shard have a feed of their own, and every write adds its entry to all of them.

const (
	// An entry's number is that of the entry before, plus the count of its names, plus entryWeight.
	entryWeight = 20
	// feedLength is the span of numbers that a feed keeps: two million names, or 100,000 small writes.
	feedLength = 2_000_000
)

// feeds lists the schemas that have a feed, the coordinator's first.
func (l *layout) feeds() []string {
	schemas := []string{"huedex"}
	for shard := range l.shards {
		schemas = append(schemas, shardName(shard))
	}
	return schemas
}

func (t *tx) lastEntries() ([]store.FeedEntry, error) {
	feeds := t.known.feeds()
	entries := make([]store.FeedEntry, len(feeds))
	for i, schema := range feeds {
		t.one("SELECT number, token FROM "+schema+".last_change", nil, &entries[i].Number, &entries[i].Token)
	}
	err := t.send()
	return entries, err
}

// addToFeed queues an entry, and trims the feed. The lock lasts until the commit, so no entry
// becomes visible before one with a lower number, even among writers that share the writer's lock.
func (t *tx) addToFeed(pictures []store.ID, notes []store.Note) error {
	t.queue("SELECT pg_advisory_xact_lock($1)", int64(feedLock))
	last, err := t.lastEntries()
	if err != nil {
		return err
	}
	var kinds, keys [][]byte
	for _, note := range notes {
		kinds = append(kinds, []byte(note.Kind))
		keys = append(keys, []byte(note.Key))
	}
	ids := numbers(pictures)
	token := rand.Int64() | 1
	for i, schema := range t.known.feeds() {
		number := last[i].Number + int64(len(pictures)+len(notes)) + entryWeight
		t.queue("INSERT INTO "+schema+".changes VALUES ($1, $2, $3, $4, $5)", number, token, ids, kinds, keys)
		t.queue("DELETE FROM "+schema+".changes WHERE number < $1", number-feedLength)
	}
	return nil
}

func (s *pgStore) Name() string { return s.name }

const selectRevision = "SELECT token FROM huedex.last_change"

// Revision asks only the coordinator, which commits after its shards. It takes one round trip.
func (s *pgStore) Revision(ctx context.Context) (revision int64, err error) {
	err = s.retry(ctx, func() error {
		conn, err := s.pool.Acquire(ctx)
		if err != nil {
			return err
		}
		defer conn.Release()
		err = conn.QueryRow(ctx, selectRevision).Scan(&revision)
		return s.unlessLost(ctx, conn.Conn(), err)
	})
	if codeOf(err) == noTable {
		return 0, nil
	}
	return revision, err
}

func (v *view) Position() (store.Position, error) {
	l, err := v.layout()
	if err != nil {
		return store.Position{}, err
	}
	if l.version == 1 {
		return store.Position{}, errors.New("the index has schema 1, which has no change feed, " +
			"until its owner opens it with this version of huedex")
	}
	restoring := make([]bool, len(l.feeds()))
	for i, schema := range l.feeds() {
		v.one("SELECT restoring FROM "+schema+".restoring", nil, &restoring[i])
	}
	entries, err := v.lastEntries()
	if err == nil && slices.Contains(restoring, true) {
		err = errors.New("the database is being restored, or one of its tables has lost its primary key")
	}
	return store.Position{Entries: entries, LastColumn: l.lastColumn}, err
}

func (v *view) Since(earlier store.Position) (changed store.Changed, err error) {
	l, err := v.layout()
	if err != nil {
		return changed, err
	}
	if len(earlier.Entries) != len(l.feeds()) {
		return changed, store.ErrFeedLost
	}
	for i, schema := range l.feeds() {
		if err := v.readFeed(schema, earlier.Entries[i], &changed); err != nil {
			return changed, err
		}
	}
	for _, c := range l.columns {
		if c.serial > earlier.LastColumn {
			changed.Columns = append(changed.Columns, c.Column)
		}
	}
	return changed, nil
}

// readFeed adds what one feed names after an entry, which it must still have.
func (v *view) readFeed(schema string, after store.FeedEntry, changed *store.Changed) error {
	var found bool
	v.one("SELECT EXISTS (SELECT FROM "+schema+".changes WHERE number = $1 AND token = $2)",
		arguments{after.Number, after.Token}, &found)
	var ids []int64
	var kinds, keys [][]byte
	query := "SELECT pictures, note_kinds, note_keys FROM " + schema + ".changes WHERE number > $1"
	v.each(query, arguments{after.Number}, []any{&ids, &kinds, &keys}, func() error {
		for _, id := range ids {
			changed.Pictures = append(changed.Pictures, store.ID(id))
		}
		for i := range min(len(kinds), len(keys)) {
			changed.Notes = append(changed.Notes, store.Note{Kind: string(kinds[i]), Key: string(keys[i])})
		}
		return nil
	})
	if err := v.send(); err != nil || found {
		return err
	}
	return store.ErrFeedLost
}

func (v *view) Everything(mostPictures int) (all store.Changed, fits bool, err error) {
	all.Pictures, err = v.ids("SELECT id FROM huedex.pictures" + limitTo(mostPictures+1))
	if err != nil || len(all.Pictures) > mostPictures {
		return store.Changed{}, false, err
	}
	var note store.Note
	v.each("SELECT kind, key FROM huedex.notes", nil, []any{(*name)(&note.Kind), (*name)(&note.Key)}, func() error {
		all.Notes = append(all.Notes, note)
		return nil
	})
	err = v.send()
	return all, true, err
}
