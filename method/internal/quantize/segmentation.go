// Package quantize reduces a picture to a few colors, as the first step of the
// methods of Schettini and colleagues (CGIV 2002).
package quantize

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/picture"
)

// MaxColors is the most colors that a picture is reduced to.
const MaxColors = 64

// Run is a stretch of one row in which all pixels have the same label and alpha.
type Run struct {
	Y, Start, End int32
	Label, Alpha  uint8
}

// Weight is how much the run counts: its length times its alpha.
func (r *Run) Weight() int64 { return int64(r.End-r.Start) * int64(r.Alpha) }

// Segmentation is a quantized picture.
type Segmentation struct {
	Width, Height int
	// Runs are in reading order. Transparent pixels are in none.
	Runs []Run

	padded, filtered []uint8
	ends             []uint32
}

var segmentations = sync.Pool{New: func() any { return new(Segmentation) }}

// Segment turns a label for each pixel into runs. Given the distances between
// the labels' colors, it applies the vector median filter first.
func Segment(p *picture.Picture, labels []uint8, median *Distances) *Segmentation {
	s := segmentations.Get().(*Segmentation)
	s.Width, s.Height = p.Width, p.Height
	if median != nil {
		labels = s.filter(labels, p.A, median)
	}
	s.markEnds(labels, p.A)
	s.findRuns(labels)
	if p.A != nil {
		for i, run := range s.Runs {
			s.Runs[i].Alpha = p.A[int(run.Y)*s.Width+int(run.Start)]
		}
		s.Runs = slices.DeleteFunc(s.Runs, func(run Run) bool { return run.Alpha == 0 })
	}
	return s
}

// Release hands the segmentation's memory back for reuse.
func (s *Segmentation) Release() { segmentations.Put(s) }

// Visible returns the picture, or plain black in place of one that is wholly
// transparent, whose pixels would have no shares.
func Visible(p *picture.Picture) *picture.Picture {
	if p.A == nil || slices.ContainsFunc(p.A, func(alpha uint8) bool { return alpha > 0 }) {
		return p
	}
	return picture.New(p.Width, p.Height, false)
}

func (s *Segmentation) row(plane []uint8, y int) []uint8 {
	return plane[y*s.Width : (y+1)*s.Width]
}

// markEnds sets a bit for the last pixel of each run: where the label or the alpha changes, or a row ends.
func (s *Segmentation) markEnds(labels, alpha []uint8) {
	whole := max(len(labels)-1, 0) / 32
	s.ends = lists.Resized(s.ends, whole+2)
	clear(s.ends)
	for _, plane := range [2][]uint8{labels, alpha} {
		if len(plane) == 0 {
			continue
		}
		markChanges(s.ends[:whole], plane)
		var rest [33]uint8
		copy(rest[:], plane[32*whole:])
		markChanges(s.ends[whole:][:1], rest[:])
	}
	for y := range s.Height {
		last := (y+1)*s.Width - 1
		s.ends[last/32] |= 1 << (last % 32)
	}
}

// findRuns lists the runs that [Segmentation.markEnds] found, as if all were opaque.
func (s *Segmentation) findRuns(labels []uint8) {
	total := 0
	for _, word := range s.ends {
		total += bits.OnesCount32(word)
	}
	runs := lists.Resized(s.Runs, total)
	s.Runs = runs
	var y, start, rowStart int
	for i := 0; i+1 < len(s.ends); i += 2 {
		for ends := uint64(s.ends[i]) | uint64(s.ends[i+1])<<32; ends != 0; ends &= ends - 1 {
			last := 32*i + bits.TrailingZeros64(ends)
			end := last + 1 - rowStart
			// Field by field, since a literal goes through the stack and stalls.
			run := &runs[0]
			run.Y, run.Start, run.End, run.Label, run.Alpha = int32(y), int32(start), int32(end), labels[last], 255
			runs = runs[1:]
			start = end
			if end == s.Width {
				y++
				start = 0
				rowStart = last + 1
			}
		}
	}
}
