// Package synth derives pictures from photos: an endless seeded corpus for
// benchmarks, and single alterations for fitting and for tests of robustness.
package synth

import (
	"context"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/huedex/huedex/internal/parallel"
	"github.com/huedex/huedex/picture"
)

// zoomSides are the long sides at which each photo is kept. A crop is a window
// on one of them, pixel for pixel, so it needs no resampling and has the
// texture of a real working picture.
var zoomSides = [...]int{208, 168, 144}

type photo [len(zoomSides)]*picture.Picture

// Sources are the photos that a corpus is made from. They are safe for concurrent use.
type Sources struct{ photos []photo }

// Load reads the photos under some folders, passing over files that do not decode.
func Load(ctx context.Context, dirs ...string) (*Sources, error) {
	var paths []string
	for _, dir := range dirs {
		err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				paths = append(paths, filepath.Join(dir, name))
			}
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("reading %s: %w", dir, err)
		}
	}
	var decoder picture.Decoder
	photos := make([]photo, len(paths))
	err := parallel.Each(ctx, parallel.AllCores, len(paths), func(i int) error {
		if p, _, err := decoder.DecodeFile(ctx, paths[i], zoomSides[0]); err == nil {
			photos[i] = newPhoto(p)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	photos = slices.DeleteFunc(photos, func(p photo) bool { return p[0] == nil })
	if len(photos) == 0 {
		return nil, fmt.Errorf("%s has no pictures", strings.Join(dirs, " and "))
	}
	return &Sources{photos}, nil
}

func newPhoto(p *picture.Picture) (zooms photo) {
	for i, side := range zoomSides {
		zooms[i] = p
		if max(p.Width, p.Height) > side {
			zooms[i] = p.Reduce(side)
		}
	}
	return zooms
}

// Len is the number of photos.
func (s *Sources) Len() int { return len(s.photos) }

// Split holds out every n-th photo, so that queries can come from photos that
// are not in the corpus. It needs at least two photos, and n of at least 2.
func (s *Sources) Split(n int) (corpus, queries *Sources) {
	corpus, queries = new(Sources), new(Sources)
	for i, p := range s.photos {
		side := corpus
		if i%n == 0 {
			side = queries
		}
		side.photos = append(side.photos, p)
	}
	return corpus, queries
}

// Picture returns the n-th working picture: a random crop, flip and tint of
// photo n mod Len. The same n always gives the same picture.
func (s *Sources) Picture(n int) *picture.Picture {
	random := rand.New(rand.NewPCG(uint64(n), 0x687565646578))
	between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }

	source := s.photos[n%len(s.photos)][random.IntN(len(zoomSides))]
	extent := func(full int) int { return max(1, min(picture.WorkingSide, int(float64(full)*between(0.75, 1)))) }
	w := window{width: extent(source.Width), height: extent(source.Height), mirrored: random.IntN(2) == 1}
	w.left = random.IntN(source.Width - w.width + 1)
	w.top = random.IntN(source.Height - w.height + 1)

	light := between(0.8, 1.15)
	gain := func() float64 { return light * between(0.88, 1.12) }
	return w.copy(source, [3]float64{gain(), gain(), gain()})
}
