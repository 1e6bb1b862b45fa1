package main

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"image/draw"
	"os"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
)

// kind is a family of queries.
type kind struct {
	name  string
	count int
	// query may search, to find what feedback or a deep page starts from. That is not timed.
	query func(i int) (huedex.Query, error)
}

func (s *session) kinds(ctx context.Context) []kind {
	examples := api.Map(s.photos, func(p photo) []huedex.Source { return []huedex.Source{huedex.Image(p.working.Image())} })
	example := func(q huedex.Query) func(int) (huedex.Query, error) {
		return func(i int) (huedex.Query, error) { q.Like = examples[i]; return q, nil }
	}
	kinds := []kind{
		{"example", len(examples), example(huedex.Query{})},
		{"example, half pass the filter", len(examples), example(huedex.Query{Filter: huedex.Filter{Orientation: "landscape"}})},
		{"example, 0.5% pass the filter", len(examples), example(huedex.Query{Filter: huedex.Filter{Where: "category=shoes and price<50"}})},
		{"example, top 1,000", len(examples), example(huedex.Query{Top: 1000})},
		{"example, page 50", len(examples), func(i int) (huedex.Query, error) {
			before, err := s.library.Search(ctx, huedex.Query{Like: examples[i], Top: 49 * huedex.DefaultTop})
			return huedex.Query{Like: examples[i], After: before.Next}, err
		}},
		{"example, 5 likes and 5 unlikes", len(examples), func(i int) (huedex.Query, error) {
			first, err := s.library.Search(ctx, huedex.Query{Like: examples[i], Top: 10})
			shown := api.Map(first.Hits, func(hit huedex.Hit) huedex.Source { return huedex.ID(hit.ID) })
			return huedex.Query{Like: append(examples[i][:1:1], shown[:len(shown)/2]...), Unlike: shown[len(shown)/2:]}, err
		}},
		{"example and one color", len(examples), func(i int) (huedex.Query, error) {
			return huedex.Query{Like: examples[i], Text: textRows[0].texts[i%len(textRows[0].texts)]}, nil
		}},
		{"sketch", len(examples), func(i int) (huedex.Query, error) {
			return huedex.Query{Sketch: huedex.Image(sketchOf(s.photos[i]))}, nil
		}},
	}
	for _, row := range textRows {
		kinds = append(kinds, kind{row.name, 3 * len(row.texts), func(i int) (huedex.Query, error) {
			return huedex.Query{Text: row.texts[i%len(row.texts)]}, nil
		}})
	}
	return kinds
}

// timeLibrary times Search, with all that it does: describing the example, parsing, and filtering.
func (s *session) timeLibrary(ctx context.Context) error {
	s.printTimesHeader("library, one thread")
	for _, k := range s.kinds(ctx) {
		if !s.wants(k.name) {
			continue
		}
		queries := make([]huedex.Query, k.count)
		for i := range queries {
			var err error
			if queries[i], err = k.query(i); err != nil {
				return err
			}
			queries[i].Top = cmp.Or(queries[i].Top, s.top)
		}
		if err := s.row(k.name, bytes128, k.count, func(i int) error {
			_, err := s.library.Search(ctx, queries[i])
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}

// sketchOf paints a photo's rough colors, and leaves its middle third open.
func sketchOf(p photo) image.Image {
	sketch := p.working.Reduce(12).Image()
	size := sketch.Rect.Size()
	draw.Draw(sketch, image.Rect(0, size.Y/3, size.X, 2*size.Y/3), image.Transparent, image.Point{}, draw.Src)
	return sketch
}

// timeCommandLine times whole processes, from start to exit.
func (s *session) timeCommandLine(ctx context.Context) error {
	s.printTimesHeader("command line, whole process")
	// Small files, so that decoding the example is no part of the figure to speak of.
	var small []string
	for _, p := range s.photos {
		if info, err := os.Stat(p.path); err == nil && info.Size() < 200_000 {
			small = append(small, p.path)
		}
	}
	for _, row := range []struct {
		name      string
		arguments []string
		flags     []string
	}{
		{"search PHOTO", small, nil},
		{"search PHOTO --where", small, []string{"--where", "category=shoes and price<50"}},
		{"search COLOR", textRows[0].texts, nil},
		{"search LAYOUT", textRows[2].texts, nil},
	} {
		if len(row.arguments) == 0 {
			return fmt.Errorf("%s needs query photos under 200 kB", row.name)
		}
		if err := s.row(row.name, bytes128, 100, func(i int) error {
			argument := row.arguments[i*len(row.arguments)/100]
			_, err := run(ctx, s.binary, append([]string{"search", "--index", s.location, argument}, row.flags...)...)
			return err
		}); err != nil {
			return err
		}
	}
	return s.row("status", bytes128, 20, func(int) error {
		_, err := run(ctx, s.binary, "status", "--index", s.location)
		return err
	})
}
