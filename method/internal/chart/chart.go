// Package chart draws a quantized picture for people: all of it, enlarged, and
// below that each color alone, largest share first.
package chart

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method/internal/layout"
	"github.com/huedex/huedex/method/internal/quantize"
)

// Chart is what a method sees in a picture.
type Chart struct {
	// Title is the method's spec.
	Title        string
	Segmentation *quantize.Segmentation
	// Colors has one for each label.
	Colors []Color
	// Scattered is set by a method that tells coherent pixels from the others
	// and ignores where they are. It reports whether a run is incoherent.
	Scattered func(run int) bool
}

// Color is a label's color, and what the method calls it.
type Color struct {
	RGB  colorspace.RGB
	Name string
}

// OfPalette returns the colors of a fixed palette.
func OfPalette(palette *quantize.Palette) []Color {
	colors := make([]Color, palette.Size)
	for label := range colors {
		colors[label] = Color{palette.Color(label), palette.Name(label).String()}
	}
	return colors
}

const (
	margin     = 16
	columns    = 6
	panelSide  = 128
	cellWidth  = panelSide + margin
	innerWidth = columns*cellWidth - margin
	// wholeSide is the most that the enlarged picture measures.
	wholeSide = 6 * panelSide
	// Only the largest colors get a ring on the whole picture, which more would clutter.
	ringed = 3
)

// Draw renders the chart.
func (c Chart) Draw() image.Image {
	entries := make([]layout.Entry, len(c.Colors))
	layout.Measure(entries, c.Segmentation)
	var order []int
	for label, e := range entries {
		if e.Share > 0 {
			order = append(order, label)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(entries[b].Share, entries[a].Share) })

	whole, panel := c.fit(wholeSide), c.fit(panelSide)
	whole = whole.Add(image.Pt(margin+(innerWidth-whole.Dx())/2, margin+2*lineHeight))
	cellHeight := panel.Dy() + 4*lineHeight + margin
	rows := (len(order) + columns - 1) / columns
	dst := image.NewRGBA(image.Rect(0, 0, innerWidth+2*margin, whole.Max.Y+margin+rows*cellHeight))
	draw.Draw(dst, dst.Rect, image.White, image.Point{}, draw.Src)
	write(dst, image.Pt(margin, margin), color.Black, c.Title+": "+c.key())

	runs := c.runOfEachPixel()
	c.paint(dst, whole, runs, everyLabel)
	for n, label := range order {
		e := entries[label]
		at := panel.Add(image.Pt(margin+n%columns*cellWidth, whole.Max.Y+margin+n/columns*cellHeight))
		c.paint(dst, at, runs, label)
		write(dst, image.Pt(at.Min.X, at.Max.Y+4), color.Black, c.caption(n+1, label, e)...)
		if c.Scattered == nil {
			ring(dst, at, e, c.Colors[label].RGB)
			dot(dst, at, e, c.Colors[label].RGB, "")
			if n < ringed {
				ring(dst, whole, e, c.Colors[label].RGB)
			}
		}
	}
	for n, label := range slices.Backward(order) {
		if c.Scattered == nil {
			dot(dst, whole, entries[label], c.Colors[label].RGB, fmt.Sprint(n+1))
		}
	}
	return dst
}

func (c Chart) key() string {
	if c.Scattered != nil {
		return "solid pixels are coherent (a region over 1%), hatched ones incoherent"
	}
	return "a dot is a color's barycenter, and a ring's radius is its spread"
}

func (c Chart) caption(number, label int, e layout.Entry) []string {
	heading := []string{fmt.Sprint(number, " ", c.Colors[label].Name), fmt.Sprintf("share %.2f%%", 100*e.Share)}
	if c.Scattered == nil {
		return append(heading, fmt.Sprintf("at %.2f, %.2f", e.X, e.Y), fmt.Sprintf("spread %.2f", e.Spread))
	}
	var coherent, total int64
	for i, run := range c.Segmentation.Runs {
		total += run.Weight()
		if int(run.Label) == label && !c.Scattered(i) {
			coherent += run.Weight()
		}
	}
	return append(heading, fmt.Sprintf("coherent %.2f%%", 100*float64(coherent)/float64(total)))
}

// fit returns the picture's rectangle within a square, at a whole magnification if it is enlarged.
func (c Chart) fit(side int) image.Rectangle {
	width, height := c.Segmentation.Width, c.Segmentation.Height
	long := max(width, height)
	if long <= side {
		side -= side % long
	}
	return image.Rect(0, 0, max(1, width*side/long), max(1, height*side/long))
}

// runOfEachPixel has 1 + the index of each pixel's run, and 0 where it is transparent.
func (c Chart) runOfEachPixel() []int32 {
	s := c.Segmentation
	runs := make([]int32, s.Width*s.Height)
	for i, run := range s.Runs {
		for x := run.Start; x < run.End; x++ {
			runs[int(run.Y)*s.Width+int(x)] = int32(i + 1)
		}
	}
	return runs
}

const everyLabel = -1

// paint shows one label's pixels, or all, on a checkerboard that contrasts with them.
func (c Chart) paint(dst *image.RGBA, at image.Rectangle, runs []int32, only int) {
	s := c.Segmentation
	ground := uint8(230)
	if only != everyLabel && isLight(c.Colors[only].RGB) {
		ground = 50
	}
	for y := range at.Dy() {
		for x := range at.Dx() {
			level := ground + uint8((x/8+y/8)%2*12)
			shown := colorspace.RGB{R: level, G: level, B: level}
			if i := int(runs[y*s.Height/at.Dy()*s.Width+x*s.Width/at.Dx()]) - 1; i >= 0 {
				if run := s.Runs[i]; only == everyLabel || only == int(run.Label) {
					alpha := int(run.Alpha)
					if c.Scattered != nil && c.Scattered(i) && (x+y)%6 < 2 {
						alpha /= 4
					}
					shown = blend(shown, c.Colors[run.Label].RGB, alpha)
				}
			}
			dst.SetRGBA(at.Min.X+x, at.Min.Y+y, opaque(shown))
		}
	}
}

func blend(under, over colorspace.RGB, alpha int) colorspace.RGB {
	mix := func(a, b uint8) uint8 { return uint8((int(a)*(255-alpha) + int(b)*alpha) / 255) }
	return colorspace.RGB{R: mix(under.R, over.R), G: mix(under.G, over.G), B: mix(under.B, over.B)}
}
