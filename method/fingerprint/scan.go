package fingerprint

import (
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/boxtree"
	"github.com/huedex/huedex/method/internal/vector"
)

const (
	acceleratorVersion = boxtree.Version<<8 | 1
	// keptAxes leaves out the finest waves, which are faint in most pictures.
	keptAxes      = 64
	wordsPerLevel = 128
)

// word is a coordinate in the tree. One that is out of range only comes nearer to the others.
func (p *Print) word(axis int) uint16 {
	return vector.NearestWord(float64(p.Coordinate(axis))*wordsPerLevel + 1<<15)
}

func (fingerprint) Accelerate(rows []byte) []byte {
	read := func(row int, words []uint16) {
		p := (*Print)(rows[row*width:])
		for axis := range words {
			words[axis] = p.word(axis)
		}
	}
	return boxtree.Build(boxtree.Vectors{Count: len(rows) / width, Axes: Axes, Keep: keptAxes, Read: read})
}

// bound measures in the print's own tolerances, which are the widest of any pair that it is in.
func (p *Print) bound() *boxtree.Query {
	// The slack is for the rounding to words, and the factor for that of float32.
	radius := func(threshold float64) float64 { return 1.001 * scale.Radius(threshold) }
	q := &boxtree.Query{Metric: boxtree.L2, Slack: 1.1, Radius: radius}
	for axis := range Axes {
		q.Center = append(q.Center, float64(p.word(axis)))
		q.Weights = append(q.Weights, 1/(wordsPerLevel*float64(p.Reach(axis))))
	}
	return q
}

// Scan looks around each liked picture in turn.
func (s scorer) Scan(segment method.Segment, collector method.Collector) {
	if len(s.likes) > 1 {
		collector = &onceEach{collector, method.NewMask(segment.Count)}
	}
	for i := range s.likes {
		s.likes[i].bound().Scan(segment, collector)
	}
}

// onceEach passes on only the first offer of each row.
type onceEach struct {
	method.Collector
	offered method.Mask
}

func (o *onceEach) Offer(row int) {
	if !o.offered.Has(row) {
		o.offered.Add(row)
		o.Collector.Offer(row)
	}
}
