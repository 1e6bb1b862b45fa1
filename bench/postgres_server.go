package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"time"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/lists"
)

// serveBoth asks a server over PostgreSQL, with its mirror, the same questions as one over the embedded corpus.
func (p *postgres) serveBoth(ctx context.Context) error {
	kinds, err := p.requestKinds(ctx)
	if err != nil {
		return err
	}
	embedded, err := p.serve(ctx)
	if err != nil {
		return err
	}
	defer embedded.stop()
	overDatabase := p.session
	overDatabase.location = p.url
	start := time.Now()
	mirrored, err := overDatabase.serve(ctx, "--mirror-dir", filepath.Join(p.scratch, "mirror"))
	if err != nil {
		return err
	}
	defer mirrored.stop()
	mirror, err := mirrored.awaitMirror(ctx)
	if err != nil {
		return err
	}
	fmt.Printf("filling a mirror of %d MB: %.1f s\n", mirror.Bytes/1e6, time.Since(start).Seconds())

	printHeader("over HTTP", "queries", "embedded, median ms", "PostgreSQL with a mirror", "ratio",
		"answers that differ")
	var all comparison
	for _, kind := range kinds {
		c, err := compareServers(ctx, embedded, mirrored, kind.paths)
		if err != nil {
			return err
		}
		c.print(kind.name)
		all.embedded = append(all.embedded, c.embedded...)
		all.mirrored = append(all.mirrored, c.mirrored...)
		all.differing += c.differing
	}
	all.print("all")
	return p.timeAfterWrites(ctx, mirrored)
}

// timeAfterWrites times the search that finds its mirror one write behind. It sets a tag and takes it off, in turn.
func (p *postgres) timeAfterWrites(ctx context.Context, mirrored *served) error {
	first, err := p.library.List(ctx, huedex.Filter{}, "", 1)
	if err != nil || len(first) == 0 {
		return err
	}
	var times samples
	for _, values := range slices.Repeat([][]huedex.Value{{huedex.Text("yes")}, nil}, 10) {
		change := huedex.TagChange{Picture: huedex.ID(first[0].ID), Set: huedex.Tags{"timed": values}}
		if err := p.shared.Tag(ctx, change); err != nil {
			return err
		}
		if err := times.time(func() error { return errorOf(mirrored.get(ctx, "v1/search?q=red")) }); err != nil {
			return err
		}
	}
	fmt.Printf("\nthe first search after a write: %.1f ms\n", times.median())
	return nil
}

// requestKind is a family of requests to the API.
type requestKind struct {
	name  string
	paths []string
}

func (p *postgres) requestKinds(ctx context.Context) ([]requestKind, error) {
	photos, err := p.loadPhotos(ctx)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, photo := range lists.Spaced(photos, p.each) {
		nearest, err := p.library.Search(ctx, huedex.Query{Like: photo.example(), Top: 1})
		if err != nil {
			return nil, err
		}
		ids = append(ids, lists.Map(nearest.Hits, func(hit huedex.Hit) string { return hit.ID })...)
	}
	ask := func(name, prefix string, values []string) requestKind {
		return requestKind{name, lists.Map(values, func(value string) string { return prefix + url.QueryEscape(value) })}
	}
	kinds := []requestKind{
		ask("example by id", "v1/search?like=", ids),
		ask("example, half pass the filter", "v1/search?orientation=landscape&like=", ids),
		ask("example and one color", "v1/search?q=teal&like=", ids),
		ask("method dsch", "v1/search?method=dsch&like=", ids),
	}
	for _, k := range textKinds {
		kinds = append(kinds, ask(k.name, "v1/search?q=", slices.Concat(k.texts, k.more)))
	}
	return slices.DeleteFunc(kinds, func(kind requestKind) bool { return !p.wants(kind.name) }), nil
}

func (s *served) awaitMirror(ctx context.Context) (api.Mirror, error) {
	// A status from the database counts every picture, so asking more often would slow the filling.
	for ; ; time.Sleep(500 * time.Millisecond) {
		var status api.Status
		body, err := s.get(ctx, "v1/status")
		if err == nil {
			err = json.Unmarshal(body, &status)
		}
		switch {
		case err != nil:
			return api.Mirror{}, err
		case status.Mirror.State == huedex.MirrorCurrent:
			return *status.Mirror, nil
		case status.Mirror.Reason != "":
			return api.Mirror{}, errors.New(status.Mirror.Reason)
		}
	}
}

// comparison has each request's median time on the two servers.
type comparison struct {
	embedded, mirrored samples
	differing          int
}

// compareServers has the servers take turns. Their answers must be the same, byte for byte.
func compareServers(ctx context.Context, embedded, mirrored *served, paths []string) (c comparison, err error) {
	const rounds = 5
	servers := []*served{embedded, mirrored}
	times := make([][2]samples, len(paths))
	for round := range rounds {
		for i, path := range paths {
			var answers [2][]byte
			for turn := round; turn < round+2 && err == nil; turn++ {
				side := turn % 2
				err = times[i][side].time(func() (err error) {
					answers[side], err = servers[side].get(ctx, path)
					return err
				})
			}
			if err != nil {
				return c, err
			}
			if round == 0 && !bytes.Equal(answers[0], answers[1]) {
				c.differing++
			}
		}
	}
	for _, both := range times {
		c.embedded = append(c.embedded, both[0].median())
		c.mirrored = append(c.mirrored, both[1].median())
	}
	return c, nil
}

func (c comparison) print(name string) {
	embedded, mirrored := c.embedded.median(), c.mirrored.median()
	fmt.Printf("| %s | %d | %.3f | %.3f | %s | %d |\n",
		name, len(c.embedded), embedded, mirrored, ratio(mirrored, embedded), c.differing)
}
