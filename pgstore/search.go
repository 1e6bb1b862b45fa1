package pgstore

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/rank"
	"github.com/huedex/huedex/method"
)

func (v *view) Search(plan store.Plan) (result store.Result, err error) {
	l, err := v.layout()
	if err != nil {
		return result, err
	}
	s := l.source(plan.Selection)
	uncovered := "SELECT count(*) FROM node.pictures WHERE " + s.passing
	if !s.stored {
		v.count(uncovered, s.args, &result.Uncovered)
		err = v.send()
		return result, err
	}
	if len(plan.Terms) > 0 {
		v.count(uncovered+" AND "+lacksAny(bitsOf(s.columns)), s.args, &result.Uncovered)
	}
	hits, settled, err := v.searchNearby(plan, s)
	switch {
	case err != nil:
	case settled:
		result.Hits, err = v.withNewcomers(hits, plan, s)
	default:
		result.Hits, err = v.searchAll(plan, s)
	}
	return result, err
}

// withNewcomers merges the hits of a vector index with those among the pictures that wait to join it.
func (v *view) withNewcomers(hits []store.Hit, plan store.Plan, s source) ([]store.Hit, error) {
	if v.known.version == 1 {
		return hits, nil
	}
	s.table = "new_entries"
	more, err := v.searchAll(plan, s)
	hits = append(hits, more...)
	slices.SortFunc(hits, func(a, b store.Hit) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.ID, b.ID))
	})
	return hits[:min(len(hits), plan.Top)], err
}

// searchAll scores every picture, so its answer is exact.
func (v *view) searchAll(plan store.Plan, s source) ([]store.Hit, error) {
	suffix := ""
	if len(plan.Terms) == 0 {
		// All score 1, so the page is the next ids.
		s.args = s.args.clone()
		if plan.After != nil && plan.After.Score == 1 {
			suffix = " AND id > " + s.args.add(plan.After.ID, "bigint")
		}
		suffix += " ORDER BY id" + limitTo(max(plan.Top, 1))
	}
	ranking := rank.New(plan)
	err := v.stream(s, suffix, func(c *chunk) error { return ranking.Scan(v.ctx, c.segment()) })
	return ranking.Hits(), err
}

const (
	// A search through a vector index scores its nearest pictures, the candidates.
	// deeper is how many times as many candidates each new try takes.
	deeper = 4
	// deepest is the most candidates. More take about as long as scoring 200,000 pictures.
	deepest = 8000
)

// aim returns the vector to look for in a plan's column, and how many candidates to take at first.
// That is 0 if no vector index helps. None helps a product, whose best hits are near neither term's vector.
func aim(plan store.Plan, s source) (target []float32, depth int) {
	if len(plan.Terms) != 1 || !s.columns[0].indexed {
		return nil, 0
	}
	if aimer, aims := plan.Terms[0].Scorer.(method.Aimer); aims {
		target, depth = aimer.Aim()
	}
	if depth == 0 {
		return nil, 0
	}
	return target, max(depth, deeper*plan.Top)
}

// searchNearby ranks the nearest neighbors of a query's vector, and more of them
// until the page is settled. If it never is, only scoring every picture can fill it.
func (v *view) searchNearby(plan store.Plan, s source) (hits []store.Hit, settled bool, err error) {
	target, depth := aim(plan, s)
	if depth == 0 || depth > deepest {
		return nil, false, nil
	}
	if !isBroad(plan.Filter) {
		var passing int
		v.countUpTo(v.few, s.passing, s.args, &passing)
		if err := v.send(); err != nil || passing < v.few {
			return nil, false, err
		}
	}
	for nodes := v.known.nodes(); depth <= deepest; depth *= deeper {
		// A hash spreads the nearest pictures evenly, but one shard may have the whole page.
		each := max(depth/nodes, plan.Top)
		found, err := v.nearest(s, target, each)
		// A short answer may be all there is, or an index scan that gave up.
		if err != nil || len(found.ids) < each*nodes {
			return nil, false, err
		}
		if hits, settled, err = v.settle(plan, found); err != nil || settled {
			return hits, settled, err
		}
	}
	return nil, false, nil
}

// candidates are pictures in no order, with the distances of their vectors.
type candidates struct {
	*chunk
	distances []float64
}

// nearest asks each node for a number of its nearest pictures.
func (v *view) nearest(s source, target []float32, each int) (candidates, error) {
	lead := s.columns[0]
	args := s.args.clone()
	vector := args.add(halfvecText(target, vectorSlots[lead.vectorSlot]), v.pgvector+".halfvec")
	distance := fmt.Sprintf("%s OPERATOR(%s.<->) %s", lead.vector(), v.pgvector, vector)
	query := fmt.Sprintf("%s AND %s IS NOT NULL ORDER BY %s LIMIT %d",
		s.query(", "+distance), lead.vector(), distance, each)
	if v.known.shards > 0 {
		// A coordinator that underrates a filter would fetch every row to sort it.
		v.queue("SET LOCAL enable_sort = off")
	}
	found := candidates{chunk: newChunk(s.columns)}
	v.eachRow(v.known.onEachNode(query), args, func(id store.ID, fields [][]byte) error {
		bits := binary.BigEndian.Uint64(fields[len(s.columns)])
		found.distances = append(found.distances, math.Float64frombits(bits))
		return found.add(id, fields)
	})
	err := v.send()
	return found, err
}

// settle ranks the candidates. The page is settled when the farther half of them
// has nothing for it, since those beyond will then have even less. That fails
// when the hits lie deep, when distance says little of the score, and among equal vectors.
func (v *view) settle(plan store.Plan, found candidates) (hits []store.Hit, settled bool, err error) {
	segment := found.segment()
	ranking := rank.New(plan)
	if err := ranking.Scan(v.ctx, segment); err != nil {
		return nil, false, err
	}
	hits = ranking.Hits()
	if len(hits) < plan.Top && plan.MinScore <= 0 {
		return nil, false, nil
	}
	rows := slices.Collect(segment.Allowed.Rows(segment.Count))
	slices.SortFunc(rows, func(a, b int) int { return cmp.Compare(found.distances[a], found.distances[b]) })
	segment.Allowed = method.NewMask(segment.Count)
	for _, row := range rows[len(rows)/2:] {
		segment.Allowed.Add(row)
	}
	late, err := rank.Select(v.ctx, store.Selection{Terms: plan.Terms, MinScore: ranking.Threshold()}, segment)
	return hits, late.Count(segment.Count) == 0, err
}
