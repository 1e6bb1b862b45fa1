package colorspace

import (
	_ "embed"

	"github.com/huedex/huedex/colorspace/internal/namenet"
	"github.com/huedex/huedex/internal/cells"
)

//go:generate go run ./internal/fitnames -table $HUEDEX_TESTDATA/color-names/names11.csv.gz -out name_model.go
//go:generate go run ./internal/namecells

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

// cellNames has the name of each cell. Working them all out would take longer than a whole search.
//
//go:embed name_cells.bin
var cellNames []byte

// Name partitions sRGB: it is the name of the center of the color's cell, among
// 32×32×32. It is a table look-up, fast enough for every pixel.
func (c RGB) Name() Name { return Name((*cells.Table)(cellNames).At(c.R, c.G, c.B)) }

// Names writes [RGB.Name] of each pixel of three planes to dst.
func Names(dst []uint8, r, g, b []uint8) { cells.LookUp(dst, r, g, b, (*cells.Table)(cellNames)) }
