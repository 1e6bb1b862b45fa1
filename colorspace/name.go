package colorspace

import (
	"sync/atomic"

	"github.com/huedex/huedex/colorspace/internal/namenet"
)

//go:generate go run ./internal/fitnames -table $HUEDEX_TESTDATA/color-names/names11.csv.gz -out name_model.go

// Name is one of the basic color terms of Berlin and Kay.
type Name uint8

// The basic names.
const (
	Red Name = iota
	Orange
	Yellow
	Green
	Blue
	Purple
	Pink
	Brown
	Black
	Gray
	White

	// NameCount is the number of basic names.
	NameCount = 11
)

var nameWords = [NameCount]string{
	"red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "black", "gray", "white",
}

func (n Name) String() string { return nameWords[n] }

// RGB is a typical color of that name.
func (n Name) RGB() RGB { return typicalColors[n] }

// Memberships says how well each name fits the color. They sum to 1.
func (c OKLab) Memberships() [NameCount]float64 {
	_, p := namenet.Forward(&nameWeights, namenet.Features(c.L, c.A, c.B))
	return p
}

// Name is the name that fits the color best.
func (c OKLab) Name() Name {
	memberships, best := c.Memberships(), Red
	for name, membership := range memberships {
		if membership > memberships[best] {
			best = Name(name)
		}
	}
	return best
}

// cellNames remembers the name, plus one, of each cell that has been asked for.
// Filling it all would take longer than a whole search.
var cellNames [1 << 15]atomic.Uint32

// Name partitions sRGB: it is the name of the center of the color's cell, among
// 32×32×32. It is a table look-up, fast enough for every pixel.
func (c RGB) Name() Name {
	cell := &cellNames[int(c.R>>3)<<10|int(c.G>>3)<<5|int(c.B>>3)]
	if cell.Load() == 0 {
		cell.Store(uint32(RGB{c.R&^7 | 4, c.G&^7 | 4, c.B&^7 | 4}.OKLab().Name()) + 1)
	}
	return Name(cell.Load() - 1)
}

// Names writes [RGB.Name] of each pixel of three planes to dst.
func Names(dst []uint8, r, g, b []uint8) {
	r, g, b = r[:len(dst)], g[:len(dst)], b[:len(dst)]
	for i := range dst {
		if known := cellNames[int(r[i]>>3)<<10|int(g[i]>>3)<<5|int(b[i]>>3)].Load(); known != 0 {
			dst[i] = uint8(known - 1)
		} else {
			dst[i] = uint8(RGB{r[i], g[i], b[i]}.Name())
		}
	}
}
