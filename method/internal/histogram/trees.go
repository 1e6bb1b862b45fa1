package histogram

import (
	"encoding/binary"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/boxtree"
)

// Tree names one of the box trees that make up the accelerator.
type Tree int

// The trees hold the bins, the projections that bound the quadratic distance,
// and the means that bound the cumulative ones.
const (
	BinTree Tree = iota
	ProjectionTree
	CumulativeTree
)

const (
	// AcceleratorVersion changes with the layout of any tree.
	AcceleratorVersion = boxtree.Version<<8 | 3
	// headerSize holds where each tree starts and where the last ends, as uint32.
	// It and the padding after each tree keep them on cache lines.
	headerSize = 64
)

// Join returns the accelerator, given the trees in the order of their constants.
func Join(trees ...[]byte) []byte {
	accelerator := make([]byte, headerSize)
	binary.LittleEndian.PutUint32(accelerator, headerSize)
	for i, tree := range trees {
		accelerator = append(append(accelerator, tree...), make([]byte, -len(tree)&(headerSize-1))...)
		binary.LittleEndian.PutUint32(accelerator[4*(i+1):], uint32(len(accelerator)))
	}
	return accelerator
}

// Scorer scores by a formula, and scans by a bound on it in one of the trees.
type Scorer struct {
	Formula func(descriptor []byte) method.Score
	Bound   boxtree.Query
	Tree    Tree
}

// Score applies the formula.
func (s *Scorer) Score(descriptor []byte) method.Score { return s.Formula(descriptor) }

// Scan searches the tree.
func (s *Scorer) Scan(segment method.Segment, collector method.Collector) {
	if all := segment.Accelerator; all.Len() > 0 {
		ends := all.Slice(4*int(s.Tree), 8)
		start, end := int(binary.LittleEndian.Uint32(ends)), int(binary.LittleEndian.Uint32(ends[4:]))
		segment.Accelerator = all.Part(start, end-start)
	}
	s.Bound.Scan(segment, collector)
}
