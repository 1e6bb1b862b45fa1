// Package quantize reduces a picture to a few colors, as the first step of the
// methods of Schettini and colleagues (CGIV 2002).
package quantize

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"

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
}

var segmentations = sync.Pool{New: func() any { return new(Segmentation) }}

// Segment turns a label for each pixel into runs. Given the distances between
// the labels' colors, it applies the vector median filter first.
func Segment(p *picture.Picture, labels []uint8, median *Distances) *Segmentation {
	s := segmentations.Get().(*Segmentation)
	s.Width, s.Height, s.Runs = p.Width, p.Height, s.Runs[:0]
	if median != nil {
		labels = s.filter(labels, p.A, median)
	}
	for y := range s.Height {
		s.appendRuns(y, s.row(labels, y), s.row(p.A, y))
	}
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
	if plane == nil {
		return nil
	}
	return plane[y*s.Width : (y+1)*s.Width]
}

// appendRuns ends a run wherever the label or the alpha changes.
func (s *Segmentation) appendRuns(y int, labels, alpha []uint8) {
	n := len(s.Runs)
	start := 0
	runs := slices.Grow(s.Runs, len(labels))[:n+len(labels)]
	for base := 0; base < len(labels); base += 64 {
		ends := differing(labels[base+1:], labels[base:])
		if alpha != nil {
			ends |= differing(alpha[base+1:], alpha[base:])
		}
		if rest := len(labels) - base; rest <= 64 {
			ends |= 1 << (rest - 1)
		}
		for ; ends != 0; ends &= ends - 1 {
			// Field by field, since a literal goes through the stack and stalls.
			run, end := &runs[n], base+bits.TrailingZeros64(ends)+1
			run.Y, run.Start, run.End, run.Label, run.Alpha = int32(y), int32(start), int32(end), labels[start], 255
			n, start = n+1, end
		}
	}
	s.Runs = runs[:n]
}

// differing has a bit for each of the first 64 bytes of a that b does not repeat.
// It compares eight at a time, without the branches that short runs would mispredict.
func differing(a, b []uint8) (mask uint64) {
	const low7, gather = 0x7f7f7f7f7f7f7f7f, 0x0002040810204081
	n := min(len(a), 64)
	if n < 8 {
		for i := range n {
			if a[i] != b[i] {
				mask |= 1 << i
			}
		}
		return mask
	}
	for next := 0; next < n; next += 8 {
		i := min(next, n-8)
		x := binary.LittleEndian.Uint64(a[i:i+8]) ^ binary.LittleEndian.Uint64(b[i:i+8])
		mask |= (((x&low7 + low7) | x) &^ low7) * gather >> 56 << (i & 63)
	}
	return mask
}

// Resized returns a slice of length n, in the old one's memory if that is enough.
func Resized[T any](old []T, n int) []T { return slices.Grow(old[:0], n)[:n] }
