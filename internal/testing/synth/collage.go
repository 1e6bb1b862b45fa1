package synth

import (
	"math/rand/v2"

	"github.com/huedex/huedex/picture"
)

// Collage returns the n-th picture of a corpus without variants. It has four parts of random
// sizes, each from a random photo, so two collages seldom share more than a part.
func (s *Sources) Collage(n int) *picture.Picture {
	random := rand.New(rand.NewPCG(uint64(n), 0x636f6c6c616765))
	variant := func() *picture.Picture { return s.Picture(int(random.Int32())) }
	collage := variant()
	cutX := (collage.Width + random.IntN(2*collage.Width)) / 4
	cutY := (collage.Height + random.IntN(2*collage.Height)) / 4
	for _, part := range []window{
		{left: cutX, width: collage.Width - cutX, height: cutY},
		{top: cutY, width: cutX, height: collage.Height - cutY},
		{left: cutX, top: cutY, width: collage.Width - cutX, height: collage.Height - cutY},
	} {
		part.fill(collage, variant(), random)
	}
	return collage
}

// fill paints the window with a random part of the source, or with all of a smaller source.
func (w window) fill(p, source *picture.Picture, random *rand.Rand) {
	width := min(w.width, source.Width)
	height := min(w.height, source.Height)
	left := random.IntN(source.Width - width + 1)
	top := random.IntN(source.Height - height + 1)
	for y := range height {
		to := (w.top+y)*p.Width + w.left
		from := (top+y)*source.Width + left
		copy(p.R[to:][:width], source.R[from:])
		copy(p.G[to:][:width], source.G[from:])
		copy(p.B[to:][:width], source.B[from:])
	}
}
