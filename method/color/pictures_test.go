package color_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/methodtest"
	"github.com/huedex/huedex/picture"
)

func rgb(hex uint32) colorspace.RGB {
	return colorspace.RGB{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex)}
}

const (
	red, orange, yellow, green = 0xd81e1e, 0xf58216, 0xf5dc28, 0x2e9b3a
	blue, navy, sky, purple    = 0x2460d0, 0x141e5a, 0x87c3eb, 0x7d32a8
	teal, coral, pink, brown   = 0x008080, 0xff7f50, 0xf78fb8, 0x70421e
	black, gray, white, skin   = 0x0a0a0a, 0x909090, 0xffffff, 0xe0ac88
)

// draw paints the unit square, with a little grain.
func draw(color func(x, y float64) uint32) *picture.Picture {
	const width, height = 120, 90
	grain := rand.New(rand.NewPCG(1, 1))
	return methodtest.Paint(width, height, func(x, y int) colorspace.RGB {
		c := rgb(color((float64(x)+0.5)/width, (float64(y)+0.5)/height))
		c.G -= min(c.G, uint8(grain.IntN(2)))
		return c
	})
}

func flat(color uint32) *picture.Picture { return methodtest.Flat(40, 30, rgb(color)) }

type stripe struct {
	color uint32
	share float64
}

// stripes run from left to right. The last takes what is left.
func stripes(all ...stripe) *picture.Picture {
	return draw(func(x, _ float64) uint32 {
		for _, s := range all {
			if x -= s.share; x < 0 {
				return s.color
			}
		}
		return all[len(all)-1].color
	})
}

// disc puts a color in the middle of a ground, with a radius as a fraction of the side.
func disc(color, ground uint32, radius float64) *picture.Picture {
	return ring(color, ground, radius, 0)
}

func ring(color, ground uint32, outer, inner float64) *picture.Picture {
	return draw(func(x, y float64) uint32 {
		if r := math.Hypot(x-0.5, y-0.5); r < outer && r >= inner {
			return color
		}
		return ground
	})
}

// without makes one of a picture's colors transparent.
func without(p *picture.Picture, color uint32) *picture.Picture {
	p.A = make([]uint8, p.Pixels())
	for i := range p.A {
		if p.R[i] != rgb(color).R || p.B[i] != rgb(color).B {
			p.A[i] = 255
		}
	}
	return p
}

func describe(tb testing.TB, p *picture.Picture) []byte { return method.Descriptor(colorMethod(tb), p) }

// rowsWithRings has enclosed backdrops, of every size, among other pictures.
func rowsWithRings(tb testing.TB, count int) []byte {
	const rings = 60
	rows := methodtest.Rows(colorMethod(tb), count-rings)
	for n := range rings {
		colors, grounds := []uint32{red, teal, navy, yellow, green}, []uint32{white, black, pink}
		rows = append(rows, describe(tb, ring(colors[n%5], grounds[n%3], 0.42, 0.3*float64(n)/rings))...)
	}
	return rows
}

func prepare(tb testing.TB, q method.Query) method.Scorer {
	tb.Helper()
	scorer, err := colorMethod(tb).Prepare(q)
	if err != nil {
		tb.Fatal(err)
	}
	return scorer
}

func score(tb testing.TB, q method.Query, p *picture.Picture) method.Score {
	tb.Helper()
	return prepare(tb, q).Score(describe(tb, p))
}

// ranks checks that the pictures score in the given order, and all above 0.
func ranks(t *testing.T, q method.Query, pictures ...*picture.Picture) {
	t.Helper()
	scores := make([]float64, len(pictures))
	for i, p := range pictures {
		scores[i] = score(t, q, p).Value
	}
	for i, value := range scores {
		if value <= 0 || i > 0 && value >= scores[i-1] {
			t.Errorf("%v: picture %d is out of order in %.3f", q.Colors, i, scores)
		}
	}
}
