package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"gonum.org/v1/gonum/stat"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/method"
)

// measureKinds prints a row for each kind of query, and for each method.
func (p *postgres) measureKinds(ctx context.Context, measure measurer) (err error) {
	if p.photos, err = p.loadPhotos(ctx); err != nil {
		return err
	}
	kinds := p.photoKinds(ctx)
	for _, k := range textKinds {
		kinds = append(kinds, byText(k.name, slices.Concat(k.texts, k.more), huedex.Filter{}))
	}
	kinds = append(kinds, byText("one color, half pass the filter", oneColor.texts, landscape))
	for _, name := range huedex.MethodNames() {
		if name != huedex.DefaultMethod {
			kinds = append(kinds, p.byExample("method "+name, huedex.Query{Method: name}))
		}
	}
	return p.eachKind(kinds, p.each, measure)
}

// recall is the share of the embedded index's hits that PostgreSQL gives too.
func (p *postgres) recall(ctx context.Context) error {
	printHeader("kind of query", "queries", "mean recall", "worst", "short pages")
	return p.measureKinds(ctx, func(name string, queries []huedex.Query) error {
		var recalls []float64
		shortPages := 0
		for _, q := range queries {
			exact, exactErr := p.library.Search(ctx, q)
			found, err := p.shared.Search(ctx, q)
			if err := errors.Join(exactErr, err); err != nil {
				return err
			}
			if len(found.Hits) < len(exact.Hits) {
				shortPages++
			}
			recalls = append(recalls, shareFound(exact.Hits, found.Hits))
		}
		fmt.Printf("| %s | %d | %.3f | %.2f | %d |\n",
			name, len(queries), stat.Mean(recalls, nil), samples(recalls).quantile(0), shortPages)
		return nil
	})
}

func shareFound(wanted, found []huedex.Hit) float64 {
	missed := 0
	for _, hit := range wanted {
		if !slices.ContainsFunc(found, func(other huedex.Hit) bool { return other.ID == hit.ID }) {
			missed++
		}
	}
	return 1 - float64(missed)/float64(max(len(wanted), 1))
}

// time compares Search with the bare query for its first candidates.
func (p *postgres) time(ctx context.Context) error {
	const settings = `SET hnsw.ef_search = 1000; SET hnsw.iterative_scan = relaxed_order;
		SET random_page_cost = 1.1; SET work_mem = '32MB'; SET jit = off`
	if _, err := p.conn.Exec(ctx, settings); err != nil {
		return err
	}
	printHeader("kind of query", "queries", "start at the vector index", "median ms", "slowest",
		"bare query, median ms", "median ratio")
	return p.measureKinds(ctx, func(name string, queries []huedex.Query) error {
		var ours, bare, ratios samples
		fromIndex := 0
		for i, q := range queries {
			sql, usesIndex, err := p.bareQuery(ctx, q)
			if err != nil {
				return err
			}
			if usesIndex {
				fromIndex++
			}
			// The two take turns to go first, and so to warm the caches.
			for turn := i; turn < i+2; turn++ {
				if turn%2 == 0 {
					err = ours.time(func() error { return errorOf(p.shared.Search(ctx, q)) })
				} else {
					err = bare.time(func() error { return p.fetchBinary(ctx, sql) })
				}
				if err != nil {
					return err
				}
			}
			ratios = append(ratios, ours[i]/bare[i])
		}
		fmt.Printf("| %s | %d | %d | %.1f | %.0f | %.1f | %.2f× |\n",
			name, len(queries), fromIndex, ours.median(), ours.quantile(1), bare.median(), ratios.median())
		return nil
	})
}

func (p *postgres) fetchBinary(ctx context.Context, sql string) error {
	formats := []int16{pgx.BinaryFormatCode}
	return errorOf(p.conn.PgConn().ExecParams(ctx, sql, nil, nil, nil, formats).Close())
}

// bareQuery fetches ids and descriptors, with no filter and no join: those nearest
// to the query's vector if it has one, and otherwise all.
func (p *postgres) bareQuery(ctx context.Context, q huedex.Query) (sql string, usesIndex bool, err error) {
	p.store.planOnly = true
	_, err = p.shared.Search(ctx, q)
	p.store.planOnly = false
	if err != nil {
		return "", false, err
	}
	term := p.store.plan.Terms[0]
	var slot, vectorSlot int
	const findSlots = "SELECT slot, vector_slot FROM huedex.columns WHERE spec = $1"
	if err := p.conn.QueryRow(ctx, findSlots, term.Column.Spec).Scan(&slot, &vectorSlot); err != nil {
		return "", false, err
	}
	sql = fmt.Sprintf("SELECT id, d%d FROM %%s.descriptors", slot)
	var target []float32
	var depth int
	if aimer, ok := term.Scorer.(method.Aimer); ok && len(p.store.plan.Terms) == 1 {
		target, depth = aimer.Aim()
	}
	if depth > 0 {
		vector := strings.ReplaceAll(fmt.Sprintf("%.5g", target), " ", ",")
		limit := max(depth, 4*p.store.plan.Top) / len(p.nodes)
		sql += fmt.Sprintf(" ORDER BY v%d <-> '%s' LIMIT %d", vectorSlot, vector, limit)
	}
	return p.union(sql), depth > 0, nil
}

// union repeats a query for the schema of each node.
func (p *postgres) union(format string) string {
	parts := lists.Map(p.nodes, func(node string) string { return "(" + fmt.Sprintf(format, node) + ")" })
	return strings.Join(parts, " UNION ALL ")
}
