package jpeg

import (
	"iter"
	"sort"

	"github.com/huedex/huedex/picture/internal/jpeg/kernel"
)

// A walker finds where blocks start without decoding them, in several spans of a scan at once.
// Walking pays when most coefficients are not needed, in a scan that is worth the
// walker's tables, and for spans that are worth a lane. These are variables for the tests.
var (
	maxWalkedSize = 2
	minWalkedScan = 8 * 64 << 10
	minWalkedSpan = 8 * 256
)

// lookahead divides a scan into spans, and has the walker mark their blocks a batch at a time.
type lookahead struct {
	walker *kernel.BlockWalker
	data   []byte
	spans  []kernel.BitSpan
	next   int
	batch  [kernel.WalkLanes][]kernel.BlockMark
}

// plan picks the spans of a scan whose first component has blocks of the given size.
func (l *lookahead) plan(e *entropyData, slots []kernel.BlockSlot, size int) {
	l.data = e.bits
	l.spans, l.next = l.spans[:0], 0
	total := e.intervals[len(e.intervals)-1].End
	if size > maxWalkedSize || total < minWalkedScan {
		return
	}
	// A scan without restarts gets whole batches.
	batches := total/(8*kernel.WalkBytes*kernel.WalkLanes) + 1
	longest := total/(batches*kernel.WalkLanes) + 1
	for _, in := range e.intervals {
		if length := in.End - in.Start; length >= minWalkedSpan {
			count := ceilDiv(length, longest)
			for i := range count {
				start, end := in.Start+length*i/count, in.Start+length*(i+1)/count
				l.spans = append(l.spans, kernel.BitSpan{Start: start, End: end})
			}
		}
	}
	if len(l.spans) == 0 {
		return
	}
	if l.walker == nil {
		l.walker = new(kernel.BlockWalker)
	}
	l.walker.Reset(slots)
}

// within yields the marks of each span of the next interval, up to the interval's end.
func (l *lookahead) within(in kernel.BitSpan) iter.Seq[[]kernel.BlockMark] {
	return func(yield func([]kernel.BlockMark) bool) {
		for ; l.next < len(l.spans) && l.spans[l.next].Start < in.End; l.next++ {
			if !yield(l.marks(in.End)) {
				return
			}
		}
	}
}

func (l *lookahead) marks(end int) []kernel.BlockMark {
	lane := l.next % kernel.WalkLanes
	if lane == 0 {
		l.batch = l.walker.Walk(l.data, l.spans[l.next:min(len(l.spans), l.next+kernel.WalkLanes)])
	}
	marks := l.batch[lane]
	return marks[:sort.Search(len(marks), func(i int) bool { return marks[i].Pos() > end })]
}
