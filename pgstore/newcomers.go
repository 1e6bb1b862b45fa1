package pgstore

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// Adding a picture to the vector indexes takes several times as long as indexing it. So once there are
// such indexes, a writer leaves its vectors in the table newcomers, and searches score those
// pictures directly. Any process that stays open lets them join, between bulk writes.

const (
	// rebuildShare is the share of newcomers from which building the indexes anew is quicker than joining.
	rebuildShare = 0.1
	// tendInterval is how often an open process looks at the backlog.
	tendInterval = 10 * time.Second
	// bulkWrite is the growth in one interval above which it leaves the processor to the writer.
	bulkWrite = 1000
	// joinAtOnce is small, since a write to one of those pictures waits for them all.
	joinAtOnce = 50
)

// backlog is the work that the vector indexes are behind by.
type backlog struct {
	*layout
	newcomers int
	// rebuild says that building the indexes anew is the quicker way, and that this role may do it.
	rebuild bool
}

func (s *pgStore) backlog(ctx context.Context) (b backlog, err error) {
	err = s.attempt(ctx, beginRead, func(t *tx) error {
		if b.layout, err = t.layout(); err != nil || b.version == 1 {
			return err
		}
		t.count("SELECT count(*) FROM node.newcomers", nil, &b.newcomers)
		if err := t.send(); err != nil || b.newcomers < s.few {
			return err
		}
		var isOwner bool
		var pictures int
		enough := int(float64(b.newcomers) / rebuildShare)
		t.one("SELECT pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = 'huedex.state'::regclass", nil, &isOwner)
		t.countUpTo(2*enough, "true", nil, &pictures)
		err := t.send()
		b.rebuild = isOwner && pictures <= enough
		return err
	})
	return b, err
}

// isLarge reports whether the newcomers slow searches too much to be left.
func (s *pgStore) isLarge(b backlog) bool { return b.newcomers > s.mostNewcomers*b.nodes() }

// startTending works off the backlog in the background, at each tick, until the store closes.
func (s *pgStore) startTending(ticks <-chan time.Time) {
	ctx, cancel := context.WithCancel(context.Background())
	var worker sync.WaitGroup
	worker.Go(func() {
		var last backlog
		var err error
		// After any other failure, it tries again at the next tick.
		for !mayOnlyRead(err) {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
				last, err = s.tend(ctx, last)
			}
		}
	})
	s.stopTending = func() {
		cancel()
		worker.Wait()
	}
}

// tend works for one interval, unless there was a bulk write since the backlog was last seen.
func (s *pgStore) tend(ctx context.Context, last backlog) (backlog, error) {
	b, err := s.backlog(ctx)
	if err != nil || b.newcomers-last.newcomers > bulkWrite {
		return b, err
	}
	// A build is never stopped, since that would leave no index at all.
	if b.rebuild && s.isLarge(b) {
		return b, s.rebuildIndexes(context.WithoutCancel(ctx), b.layout)
	}
	if b.newcomers > 0 {
		until := time.Now().Add(tendInterval)
		return b, s.asBuilder(ctx, func() error { return s.admit(ctx, b.shards, joinAtOnce, until) })
	}
	return b, nil
}

// clearBacklog lets every newcomer join, if they are due.
func (s *pgStore) clearBacklog(ctx context.Context, due func(backlog) bool) error {
	return s.retry(ctx, func() error {
		b, err := s.backlog(ctx)
		if err != nil || !due(b) {
			return err
		}
		if b.rebuild {
			return s.rebuildIndexes(ctx, b.layout)
		}
		return s.asBuilder(ctx, func() error {
			for _, c := range b.vectorColumns() {
				s.announce(c)
			}
			return s.admit(ctx, b.shards, joinAtOnce, time.Time{})
		})
	})
}

// admitSome moves vectors into descriptors, and so into its indexes. It waits for no writer:
// those lock a picture's row in newcomers before they touch the one in descriptors.
const admitSome = `WITH admitted AS (
	DELETE FROM huedex.newcomers
	WHERE id = ANY(ARRAY(SELECT id FROM huedex.newcomers LIMIT %d FOR UPDATE SKIP LOCKED)) RETURNING *
), updated AS (
	UPDATE huedex.descriptors d SET (v0, v1, v2, v3) = (a.v0, a.v1, a.v2, a.v3) FROM admitted a WHERE d.id = a.id
) SELECT to_json(count(*)) FROM admitted`

// admit empties the table newcomers on all nodes, some pictures in each transaction.
// It stops at a time, unless that is zero.
func (s *pgStore) admit(ctx context.Context, shards, atOnce int, until time.Time) error {
	return s.onNodes(ctx, shards, func(n node, _ int) error {
		for admitted := atOnce; admitted == atOnce && (until.IsZero() || time.Now().Before(until)); {
			if err := n.get(fmt.Sprintf(admitSome, atOnce), &admitted); err != nil {
				return err
			}
		}
		return nil
	})
}

// rebuildIndexes drops the vector indexes, admits the newcomers, and builds the indexes again.
// Meanwhile, searches score every picture.
func (s *pgStore) rebuildIndexes(ctx context.Context, l *layout) error {
	return s.asBuilder(ctx, func() error {
		if err := s.update(ctx, "UPDATE huedex.columns SET indexed = false"); err != nil {
			return err
		}
		err := s.onNodes(ctx, l.shards, func(n node, _ int) error {
			for slot := range vectorSlots {
				if err := n.dropIndex(column{vectorSlot: slot}); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		const withoutIndexes = 5000
		if err := s.admit(ctx, l.shards, withoutIndexes, time.Time{}); err != nil {
			return err
		}
		return s.buildIndexes(ctx, l.vectorColumns(), l.shards)
	})
}
