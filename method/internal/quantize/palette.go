package quantize

import (
	"sync"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/internal/cells"
	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/picture"
)

//go:generate go run ./fitpalette -photos $HUEDEX_TESTDATA/fit -out cube_colors.go

// Palette is a fixed partition of sRGB: the paper's static quantization.
type Palette struct {
	// Size is the number of labels.
	Size int
	// Color returns the color that stands for a label.
	Color func(label int) colorspace.RGB
	// Label returns the label of a color.
	Label func(c colorspace.RGB) int

	naming func(label int) naming
	labels *picture.View[[]uint8]

	measure   sync.Once
	distances *Distances
}

// naming is the commonest basic name among a label's pixels in photos, and the percentage that have it.
type naming struct {
	name    colorspace.Name
	percent uint8
}

func (n naming) mixed() bool { return n.percent <= 50 }

// Name returns the basic name of most of a label's pixels, or else that of its color.
func (pal *Palette) Name(label int) colorspace.Name {
	if n := pal.naming(label); !n.mixed() {
		return n.name
	}
	return pal.Color(label).Name()
}

// Covers reports whether a basic name stands for a label. Mixed labels are left
// out: otherwise "green" would find sand, which shares a label with olive.
func (pal *Palette) Covers(name colorspace.Name, label int) bool {
	n := pal.naming(label)
	return n.name == name && !n.mixed() || label == pal.Label(name.RGB())
}

// Basic has the 11 basic colors, labeled by their [colorspace.Name].
var Basic = &Palette{
	Size:   colorspace.NameCount,
	Color:  func(label int) colorspace.RGB { return colorspace.Name(label).RGB() },
	Label:  func(c colorspace.RGB) int { return int(c.Name()) },
	naming: func(label int) naming { return naming{colorspace.Name(label), 100} },
	labels: picture.NewView(func(p *picture.Picture, labels *[]uint8) {
		*labels = lists.Resized(*labels, p.Pixels())
		colorspace.Names(*labels, p.R, p.G, p.B)
	}),
}

// Cube has the 64 colors into which k-means clusters the 16×16×16 cells of sRGB.
var Cube = &Palette{
	Size:   len(cubeColors),
	Color:  func(label int) colorspace.RGB { return cubeColors[label] },
	Label:  func(c colorspace.RGB) int { return int(cubeLabels().At(c.R, c.G, c.B)) },
	naming: func(label int) naming { return cubeNames[label] },
	labels: picture.NewView(func(p *picture.Picture, labels *[]uint8) {
		*labels = lists.Resized(*labels, p.Pixels())
		cells.LookUp(*labels, p.R, p.G, p.B, cubeLabels())
	}),
}

// Segment quantizes a picture, and with median filters it.
func (pal *Palette) Segment(p *picture.Picture, median bool) *Segmentation {
	p = Visible(p)
	if !median {
		return Segment(p, *pal.labels.Of(p), nil)
	}
	pal.measure.Do(func() {
		points := make([]Point, pal.Size)
		for label := range points {
			points[label] = point(pal.Color(label), 1)
		}
		pal.distances = new(Distances)
		pal.distances.Set(points)
	})
	return Segment(p, *pal.labels.Of(p), pal.distances)
}

func point(c colorspace.RGB, scale int16) Point {
	return Point{scale * int16(c.R), scale * int16(c.G), scale * int16(c.B)}
}

// cubeLabels holds the color nearest to the center of each of 16×16×16 cells, which lies on a half level.
var cubeLabels = sync.OnceValue(func() *cells.Table {
	var labels [16 * 16 * 16]uint8
	points := make([]Point, len(labels))
	for i := range points {
		points[i] = Point{int16(i>>8*32 + 15), int16(i>>4&15*32 + 15), int16(i&15*32 + 15)}
	}
	NearestCenters(labels[:], points, lists.Map(cubeColors[:], func(c colorspace.RGB) Point { return point(c, 2) }))
	return cells.NewTable(func(r, g, b uint8) uint8 { return labels[int(r>>4)<<8|int(g>>4)<<4|int(b>>4)] })
})

// Swatch is a palette's color as people read it.
type Swatch struct {
	Label int    `json:"label"`
	Hex   string `json:"hex"`
	Name  string `json:"name"`
}

// Swatch describes a label.
func (pal *Palette) Swatch(label int) Swatch {
	return Swatch{label, pal.Color(label).Hex(), pal.Name(label).String()}
}
