package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
)

// moreTexts widen the kinds of text that PostgreSQL answers from a vector index, since each query has a recall of its own.
var moreTexts = map[string]string{
	"one color": "navy|olive|gold|lavender|maroon|mint|#8b4513|#d2691e|#556b2f|#708090|#e6d5b8|mostly green|mostly brown|red 30%|blue 50%",
	"palette": "green 50%, brown 50%|black, yellow|blue, orange|white 70%, black 30%|navy, gold|olive, beige|red, green|gray, blue, white|" +
		"#606c38 40%, #dda15e 30%, #283618 30%|purple, yellow, no blue|brown, white|sky blue 50%, sand 30%",
	"layout": "green on top, brown at the bottom|white on top, blue at the bottom|black on the left|yellow in the center|blue on top|" +
		"red at the bottom, gray on top|pink on the right, green on the left|teal at the bottom|white in the center, black at the edges",
}

// eachKind passes the queries of each kind to measure. A kind whose method the corpus lacks is left out.
func (p *postgres) eachKind(ctx context.Context, measure func(name string, queries []huedex.Query) error) (err error) {
	if p.photos, err = p.loadPhotos(ctx); err != nil {
		return err
	}
	kinds := p.kinds(ctx)
	for _, row := range textRows {
		texts := slices.Concat(row.texts, strings.FieldsFunc(moreTexts[row.name], func(r rune) bool { return r == '|' }))
		kinds[slices.IndexFunc(kinds, func(k kind) bool { return k.name == row.name })] = kind{row.name, len(texts), func(i int) (huedex.Query, error) {
			return huedex.Query{Text: texts[i]}, nil
		}}
	}
	kinds = append(kinds, kind{"one color, half pass the filter", len(textRows[0].texts), func(i int) (huedex.Query, error) {
		return huedex.Query{Text: textRows[0].texts[i], Filter: huedex.Filter{Orientation: "landscape"}}, nil
	}})
	for _, name := range slices.DeleteFunc(huedex.MethodNames(), func(name string) bool { return name == huedex.DefaultMethod }) {
		kinds = append(kinds, kind{"method " + name, len(p.photos), func(i int) (huedex.Query, error) {
			return huedex.Query{Method: name, Like: []huedex.Source{huedex.Image(p.photos[i].working.Image())}}, nil
		}})
	}
	for _, k := range slices.DeleteFunc(kinds, func(k kind) bool { return !p.wants(k.name) }) {
		queries := make([]huedex.Query, min(k.count, p.each))
		for i := 0; i < len(queries) && err == nil; i++ {
			queries[i], err = k.query(i * k.count / len(queries))
		}
		if err == nil {
			err = measure(k.name, queries)
		}
		if _, lacking := errors.AsType[*huedex.NotIndexedError](err); err != nil && !lacking {
			return fmt.Errorf("%s: %w", k.name, err)
		}
		err = nil
	}
	return nil
}

// recall is the share of the embedded index's hits that PostgreSQL gives too.
func (p *postgres) recall(ctx context.Context) error {
	printHeader("kind of query", "queries", "mean recall", "worst", "short pages")
	return p.eachKind(ctx, func(name string, queries []huedex.Query) error {
		var recalls samples
		total, short := 0.0, 0
		for _, q := range queries {
			exact, exactErr := p.library.Search(ctx, q)
			found, err := p.shared.Search(ctx, q)
			if err = errors.Join(exactErr, err); err != nil {
				return err
			}
			if len(found.Hits) < len(exact.Hits) {
				short++
			}
			ids, wanted := api.Map(found.Hits, func(hit huedex.Hit) string { return hit.ID }), len(exact.Hits)
			missed := slices.DeleteFunc(exact.Hits, func(hit huedex.Hit) bool { return slices.Contains(ids, hit.ID) })
			recalls = append(recalls, 1-float64(len(missed))/float64(max(wanted, 1)))
			total += recalls[len(recalls)-1]
		}
		fmt.Printf("| %s | %d | %.3f | %.2f | %d |\n", name, len(queries), total/float64(len(queries)), recalls.quantile(0), short)
		return nil
	})
}

// time compares Search with the bare query for its first candidates. They take turns to go first, and so to warm the caches.
func (p *postgres) time(ctx context.Context) error {
	if _, err := p.conn.Exec(ctx, "SET hnsw.ef_search = 1000; SET hnsw.iterative_scan = relaxed_order; SET random_page_cost = 1.1; SET work_mem = '32MB'; SET jit = off"); err != nil {
		return err
	}
	printHeader("kind of query", "queries", "start at the vector index", "median ms", "slowest", "bare query, median ms", "median ratio")
	return p.eachKind(ctx, func(name string, queries []huedex.Query) error {
		var ours, bare, ratios samples
		aimed := 0
		for i, q := range queries {
			sql, nearest, err := p.bareQuery(ctx, q)
			if nearest {
				aimed++
			}
			var took [2]float64
			for turn := 0; turn < 2 && err == nil; turn++ {
				start := time.Now()
				if (turn+i)%2 == 0 {
					_, err = p.shared.Search(ctx, q)
				} else {
					_, err = p.conn.PgConn().ExecParams(ctx, sql, nil, nil, nil, []int16{1}).Close()
				}
				took[(turn+i)%2] = milliseconds(time.Since(start))
			}
			if err != nil {
				return err
			}
			ours, bare, ratios = append(ours, took[0]), append(bare, took[1]), append(ratios, took[0]/took[1])
		}
		fmt.Printf("| %s | %d | %d | %.1f | %.0f | %.1f | %.2f× |\n", name, len(queries), aimed, ours.median(), ours.quantile(1), bare.median(), ratios.median())
		return nil
	})
}

// bareQuery fetches ids and descriptors, with no filter and no join: those nearest
// to the query's vector if it has one, and otherwise all.
func (p *postgres) bareQuery(ctx context.Context, q huedex.Query) (sql string, nearest bool, err error) {
	p.store.planOnly = true
	_, err = p.shared.Search(ctx, q)
	if p.store.planOnly = false; err != nil {
		return "", false, err
	}
	plan := p.store.plan
	var slot, vectorSlot int
	if err := p.conn.QueryRow(ctx, "SELECT slot, vector_slot FROM huedex.columns WHERE spec = $1", plan.Terms[0].Column.Spec).Scan(&slot, &vectorSlot); err != nil {
		return "", false, err
	}
	sql = fmt.Sprintf("SELECT id, d%d FROM %%s.descriptors", slot)
	target, depth := aimOf(plan)
	if depth > 0 {
		sql += fmt.Sprintf(" ORDER BY v%d <-> '%s' LIMIT %d", vectorSlot, strings.ReplaceAll(fmt.Sprintf("%.5g", target), " ", ","), depth/len(p.nodes))
	}
	return p.union(sql), depth > 0, nil
}

func aimOf(plan store.Plan) (target []float32, depth int) {
	if aimer, ok := plan.Terms[0].Scorer.(method.Aimer); ok {
		if target, depth = aimer.Aim(); depth > 0 {
			depth = max(depth, 4*plan.Top)
		}
	}
	return target, depth
}

// union repeats a query for the schema of each node.
func (p *postgres) union(format string) string {
	return strings.Join(api.Map(p.nodes, func(node string) string { return "(" + fmt.Sprintf(format, node) + ")" }), " UNION ALL ")
}
