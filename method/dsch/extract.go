package dsch

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/method/internal/layout"
	"github.com/huedex/huedex/method/internal/quantize"
	"github.com/huedex/huedex/picture"
)

// workspace is the memory that one extraction needs.
type workspace struct {
	sampler
	points    []point
	labels    []uint8
	distances quantize.Distances
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func (m *dsch) Extract(p *picture.Picture, dst []byte) {
	var buffer [quantize.MaxColors]entry
	entries, segmentation := m.segment(p, buffer[:0])
	segmentation.Release()
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(b.Share, a.Share) })
	encode(dst, entries)
}

// segment clusters the picture's colors, and appends each label's entry.
func (m *dsch) segment(p *picture.Picture, entries []entry) ([]entry, *quantize.Segmentation) {
	p = quantize.Visible(p)
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	w.points, w.labels = lists.Resized(w.points, p.Pixels()), lists.Resized(w.labels, p.Pixels())
	hsv := p.HSV()
	toPoints(w.points, hsv.H, hsv.S, hsv.V, directions())
	w.choose(p, drawsFor(m.k))

	centers := competitiveLearning(m.k, meanOf(w.points, p.A), w.points, w.draws)
	quantize.NearestCenters(w.labels, w.points, centers)

	var median *quantize.Distances
	if m.median {
		median = &w.distances
		median.Set(centers)
	}
	segmentation := quantize.Segment(p, w.labels, median)
	var measured [quantize.MaxColors]layout.Entry
	layout.Measure(measured[:len(centers)], segmentation)
	for label, c := range centers {
		center := color{float64(c[0]) / pointScale, float64(c[1]) / pointScale, float64(c[2]) / pointScale}
		entries = append(entries, entry{measured[label], center})
	}
	return entries, segmentation
}

// meanOf is the mean of the points, weighted by alpha unless that is nil.
func meanOf(points []point, alpha []uint8) point {
	var x, y, v, total int64
	if alpha == nil {
		total = int64(len(points))
		for part := range slices.Chunk(points, math.MaxInt32/pointScale) {
			var sums [4]int32
			addPoints(&sums, part)
			x, y, v = x+int64(sums[0]), y+int64(sums[1]), v+int64(sums[2])
		}
	}
	for i, weight := range alpha {
		x += int64(weight) * int64(points[i][0])
		y += int64(weight) * int64(points[i][1])
		v += int64(weight) * int64(points[i][2])
		total += int64(weight)
	}
	return point{int16(x / total), int16(y / total), int16(v / total)}
}

func addPointsPlain(sums *[4]int32, points []point) {
	for i := range points {
		for axis, coordinate := range &points[i] {
			sums[axis] += int32(coordinate)
		}
	}
}
