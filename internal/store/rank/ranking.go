package rank

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/huedex/huedex/internal/store"
)

// Ranking holds the best hits so far, for a store that meets its segments a few
// at a time. It is safe for concurrent use.
type Ranking struct {
	plan store.Plan
	// version counts the changes of cutoff, so that scans refresh it without the lock.
	version atomic.Int64
	// threshold has the bits of the cutoff's score.
	threshold atomic.Uint64
	// leaders has the best scores of a product's first term.
	leaders *Ranking

	mutex sync.Mutex
	best  worstFirst
	// cutoff is what a hit must come before: the last of a full page.
	cutoff store.Hit
}

// New starts an empty ranking.
func New(plan store.Plan) *Ranking {
	r := &Ranking{
		plan:   plan,
		best:   make(worstFirst, 0, min(max(plan.Top, 0), 256)),
		cutoff: store.Hit{Score: max(plan.MinScore, 0), ID: math.MaxInt64},
	}
	r.threshold.Store(math.Float64bits(r.cutoff.Score))
	if len(plan.Terms) > 1 {
		r.leaders = New(store.Plan{Top: leadersPerHit * min(plan.Top, math.MaxInt/leadersPerHit)})
	}
	return r
}

// Threshold is the lowest score that can still become a hit.
func (r *Ranking) Threshold() float64 { return math.Float64frombits(r.threshold.Load()) }

// Hits returns the hits so far, best first.
func (r *Ranking) Hits() []store.Hit {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	hits := slices.Clone(r.best)
	slices.SortFunc(hits, compare)
	return hits
}

// compare orders hits: highest score first, ties by id.
func compare(a, b store.Hit) int {
	switch {
	case a.Score > b.Score:
		return -1
	case a.Score < b.Score:
		return 1
	}
	return cmp.Compare(a.ID, b.ID)
}

func (r *Ranking) add(hit store.Hit) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	switch {
	case compare(hit, r.cutoff) > 0:
		return
	case len(r.best) == r.plan.Top:
		r.best[0] = hit
		r.best.sink(0)
	default:
		r.best = append(r.best, hit)
		if len(r.best) < r.plan.Top {
			return
		}
		for i := len(r.best) / 2; i >= 0; i-- {
			r.best.sink(i)
		}
	}
	r.cutoff = r.best[0]
	r.threshold.Store(math.Float64bits(r.cutoff.Score))
	r.version.Add(1)
}

// worstFirst is a heap once the page is full.
type worstFirst []store.Hit

// sink moves a hit down until none below it is worse.
func (h worstFirst) sink(i int) {
	for child := 2*i + 1; child < len(h); child = 2*i + 1 {
		if child+1 < len(h) && compare(h[child+1], h[child]) > 0 {
			child++
		}
		if compare(h[child], h[i]) <= 0 {
			return
		}
		h[i], h[child] = h[child], h[i]
		i = child
	}
}

// topScan is the collector of one segment's part in a ranking.
type topScan struct {
	scan
	ranking *Ranking
	// cutoff is the ranking's as of version, and threshold follows from it.
	version   int64
	cutoff    store.Hit
	threshold float64
}

func (s *topScan) collect() {
	// After the leaders, the first term scores below its bound.
	outdone := s.firstBound < 1 && s.firstBound <= s.Threshold()
	if !outdone && s.mayHaveHits() {
		s.run(s)
	}
}

// mayHaveHits is false once the search is canceled, or the page is full of perfect scores that come first.
func (s *topScan) mayHaveHits() bool {
	s.refresh()
	return s.ctx.Err() == nil && !s.cannotEnter(s.segment.LeastID)
}

func (s *topScan) refresh() {
	if s.ranking.version.Load() != s.version {
		s.readCutoff()
	}
}

func (s *topScan) readCutoff() {
	s.ranking.mutex.Lock()
	s.version = s.ranking.version.Load()
	s.cutoff = s.ranking.cutoff
	s.ranking.mutex.Unlock()
	threshold := s.cutoff.Score
	if s.segment.LeastID > s.cutoff.ID && threshold > 0 {
		// Every tie here loses.
		threshold = math.Nextafter(threshold, 1)
	}
	s.threshold = min(threshold, 1)
}

// cannotEnter reports whether even a perfect score would not make the picture a hit.
func (s *topScan) cannotEnter(id store.ID) bool {
	return compare(store.Hit{ID: id, Score: 1}, s.cutoff) > 0
}

func (s *topScan) Threshold() float64 {
	s.refresh()
	return s.threshold
}

func (s *topScan) Offer(row int) {
	if !s.admit(row) {
		return
	}
	s.refresh()
	if s.cutoff.Score >= 1 && s.cannotEnter(s.segment.ID(row)) {
		return
	}
	score := s.score(row, s.cutoff.Score)
	after := s.ranking.plan.After
	if score.Rejected || after != nil && score.Value > after.Score {
		return
	}
	hit := store.Hit{ID: s.segment.ID(row), Score: score.Value, Raw: score.Raw}
	if compare(hit, s.cutoff) < 0 && (after == nil || compare(*after, hit) < 0) {
		s.ranking.add(hit)
	}
}
