package main

import (
	"context"
	"image"
	"image/draw"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/picture"
)

// textKind is a family of text queries.
type textKind struct {
	name  string
	texts []string
	// more are added for PostgreSQL, where each query has a recall of its own.
	more []string
}

func split(texts string) []string { return strings.Split(texts, "|") }

var (
	oneColor = textKind{
		name: "one color",
		texts: split("red|orange|yellow|green|blue|purple|pink|brown|black|gray|white|teal|coral|" +
			"#3a6ea5|#c2b280|dark green|pale pink"),
		more: split("navy|olive|gold|lavender|maroon|mint|#8b4513|#d2691e|#556b2f|#708090|#e6d5b8|" +
			"mostly green|mostly brown|red 30%|blue 50%"),
	}
	palettes = textKind{
		name: "palette",
		texts: split("teal 60%, coral 20%|red, white, blue|mostly blue, a touch of yellow|" +
			"#264653 30%, #2a9d8f 20%, #e9c46a 20%, #f4a261 15%, #e76f51 15%|" +
			"orange, no green|black, at least 20% red|pink, purple"),
		more: split("green 50%, brown 50%|black, yellow|blue, orange|white 70%, black 30%|navy, gold|" +
			"olive, beige|red, green|gray, blue, white|#606c38 40%, #dda15e 30%, #283618 30%|" +
			"purple, yellow, no blue|brown, white|sky blue 50%, sand 30%"),
	}
	layouts = textKind{
		name: "layout",
		texts: split("blue on top, green at the bottom|red in the center|yellow top left|" +
			"orange on top, black at the bottom|white on the left, brown on the right|" +
			"sky blue on top, #c2b280 at the bottom"),
		more: split("green on top, brown at the bottom|white on top, blue at the bottom|black on the left|" +
			"yellow in the center|blue on top|red at the bottom, gray on top|" +
			"pink on the right, green on the left|teal at the bottom|white in the center, black at the edges"),
	}
	moods     = textKind{name: "mood", texts: split("black and white|pastel|colorful|warm|cool")}
	textKinds = []textKind{oneColor, palettes, layouts, moods}
)

// otherTexts are the kinds of text that only the embedded store is timed on.
func otherTexts() []textKind {
	kinds := []textKind{
		{name: "alternatives", texts: split("red or pink|navy or charcoal|gold or #c0c0c0 20%")},
		{name: "named palette", texts: split("earth tones|jewel tones|neutrals|spring|autumn|winter|sunset")},
		{name: "scheme or copy space", texts: split("monochrome blue|complementary|triadic|copy space on the left")},
	}
	// These words are on a half, an eighth, 1.6%, 0.4% and 0.1% of a corpus.
	for _, word := range split("shirt|dress|belt|hat|scarf") {
		texts := lists.Map(oneColor.texts, func(color string) string { return color + " " + word })
		kinds = append(kinds, textKind{name: "one color and the word " + word, texts: texts})
	}
	return kinds
}

// Half of a corpus is in landscape, and 0.5% of it is cheap shoes.
var (
	landscape  = huedex.Filter{Orientation: "landscape"}
	cheapShoes = huedex.Filter{Where: "category=shoes and price<50"}
)

// photo is an example that is not in the corpus.
type photo struct {
	path    string
	working *picture.Picture
}

// photosPerFolder keeps a row to a few seconds, and leaves enough queries for a 99th percentile.
const photosPerFolder = 100

func (b *bench) loadPhotos(ctx context.Context) ([]photo, error) {
	dirs := b.queries
	if len(dirs) == 0 {
		dirs = b.dataFolders("ukbench", "products", "camera")
	}
	var photos []photo
	var decoder picture.Decoder
	for _, dir := range dirs {
		var paths []string
		err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			if picture.ClaimsPicture(path) {
				paths = append(paths, path)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		for _, path := range lists.Spaced(paths, photosPerFolder) {
			working, _, err := decoder.DecodeFile(ctx, path, picture.WorkingSide)
			if err != nil {
				return nil, err
			}
			photos = append(photos, photo{path, working})
		}
	}
	return photos, nil
}

func (p photo) example() []huedex.Source { return []huedex.Source{huedex.Image(p.working.Image())} }

// sketch paints the photo's rough colors, and leaves its middle third open.
func (p photo) sketch() huedex.Source {
	sketch := p.working.Reduce(12).Image()
	size := sketch.Rect.Size()
	middle := image.Rect(0, size.Y/3, size.X, 2*size.Y/3)
	draw.Draw(sketch, middle, image.Transparent, image.Point{}, draw.Src)
	return huedex.Image(sketch)
}

// kind is a family of queries.
type kind struct {
	name  string
	count int
	// query may search, to find what feedback or a deep page starts from. That is not timed.
	query func(i int) (huedex.Query, error)
}

// queries returns up to limit of the kind's queries, spread evenly over all of them.
func (k kind) queries(limit int) (queries []huedex.Query, err error) {
	queries = make([]huedex.Query, min(k.count, limit))
	for i := range queries {
		if queries[i], err = k.query(i * k.count / len(queries)); err != nil {
			return nil, err
		}
	}
	return queries, nil
}

func byText(name string, texts []string, filter huedex.Filter) kind {
	return kind{name, len(texts), func(i int) (huedex.Query, error) {
		return huedex.Query{Text: texts[i], Filter: filter}, nil
	}}
}

// byExample gives a query each photo as its example.
func (s *session) byExample(name string, q huedex.Query) kind {
	return kind{name, len(s.photos), func(i int) (huedex.Query, error) {
		q.Like = s.photos[i].example()
		return q, nil
	}}
}

// byExampleAnd pairs each photo with one of the texts.
func (s *session) byExampleAnd(text textKind) kind {
	return kind{"example and " + text.name, len(s.photos), func(i int) (huedex.Query, error) {
		return huedex.Query{Like: s.photos[i].example(), Text: text.texts[i%len(text.texts)]}, nil
	}}
}

// photoKinds are the kinds of query that start from a photo.
func (s *session) photoKinds(ctx context.Context) []kind {
	deepPage := func(i int) (huedex.Query, error) {
		like := s.photos[i].example()
		before, err := s.library.Search(ctx, huedex.Query{Like: like, Top: 49 * huedex.DefaultTop})
		return huedex.Query{Like: like, After: before.Next}, err
	}
	feedback := func(i int) (huedex.Query, error) {
		like := s.photos[i].example()
		first, err := s.library.Search(ctx, huedex.Query{Like: like, Top: 10})
		shown := lists.Map(first.Hits, func(hit huedex.Hit) huedex.Source { return huedex.ID(hit.ID) })
		half := len(shown) / 2
		return huedex.Query{Like: append(like, shown[:half]...), Unlike: shown[half:]}, err
	}
	sketch := func(i int) (huedex.Query, error) { return huedex.Query{Sketch: s.photos[i].sketch()}, nil }
	return []kind{
		s.byExample("example", huedex.Query{}),
		s.byExample("example, half pass the filter", huedex.Query{Filter: landscape}),
		s.byExample("example, 0.5% pass the filter", huedex.Query{Filter: cheapShoes}),
		s.byExample("example, top 1,000", huedex.Query{Top: 1000}),
		{"example, page 50", len(s.photos), deepPage},
		{"example, 5 likes and 5 unlikes", len(s.photos), feedback},
		s.byExampleAnd(oneColor),
		s.byExampleAnd(moods),
		{"sketch", len(s.photos), sketch},
	}
}
