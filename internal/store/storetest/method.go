package storetest

import (
	"math"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/picture"
)

// Column returns the nth of the columns that [Resolver] knows.
func Column(n int) store.Column {
	return store.Column{Spec: "level:n=" + string(rune('a'+n)), Version: 1, Pipeline: 1, Width: 3 + 5*n}
}

// Resolver knows every column of version 1, as a method that compares first bytes.
// Its scan trusts its accelerator, so one of other rows or another version gives wrong hits.
func Resolver(acceleratorVersion int) store.Resolver {
	return func(c store.Column) (method.Method, bool) { return level{c, acceleratorVersion}, c.Version == 1 }
}

// Term looks for descriptors whose first byte is near a level. It rejects one in sixteen.
func Term(column store.Column, acceleratorVersion int, wanted byte) store.Term {
	return store.Term{Column: column, Scorer: nearness{level{column, acceleratorVersion}, wanted}}
}

type level struct {
	column  store.Column
	version int
}

func (l level) Column() method.Column {
	return method.Column{
		Spec: l.column.Spec, Version: l.column.Version, AcceleratorVersion: l.version, Width: l.column.Width,
	}
}

func (level) Extract(*picture.Picture, []byte)            {}
func (level) Describe(descriptor []byte) any              { return descriptor }
func (level) Prepare(method.Query) (method.Scorer, error) { return nil, method.ErrUnanswerable }

func (l level) Accelerate(rows []byte) []byte {
	levels := make([]byte, len(rows)/l.column.Width)
	for row := range levels {
		levels[row] = rows[row*l.column.Width] + byte(100*l.version)
	}
	return levels
}

type nearness struct {
	level
	wanted byte
}

func (n nearness) value(level byte) float64 {
	return 1 - math.Abs(float64(level)-float64(n.wanted))/256
}

func (n nearness) Score(descriptor []byte) method.Score {
	return method.Score{Value: n.value(descriptor[0]), Raw: float64(descriptor[0]), Rejected: descriptor[1]%16 == 15}
}

func (n nearness) Scan(segment method.Segment, collector method.Collector) {
	for row, level := range segment.Accelerator.Slice(0, segment.Count) {
		if n.value(level-byte(100*n.version)) >= collector.Threshold() {
			collector.Offer(row)
		}
	}
}
