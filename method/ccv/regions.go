package ccv

import (
	"math"
	"math/bits"
	"sync"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/method/internal/quantize"
)

// regions joins the runs of a picture into 8-connected regions of one color.
type regions struct {
	runs []quantize.Run
	// root is the first run of each run's region.
	root []int32
	// weight is each region's, at its root, and total is the picture's.
	weight []int64
	total  int64

	// owners has each pixel's (run+1)<<8 | label. Its border, and transparent pixels, have noLabel.
	owners []uint64
	links  [][2]int32
}

const noLabel = 0xff

var spareRegions = sync.Pool{New: func() any { return new(regions) }}

func (r *regions) release() { spareRegions.Put(r) }

// large reports whether a region exceeds 1% of the picture, which makes its pixels coherent.
func (r *regions) large(weight int64) bool { return 100*weight > r.total }

func (r *regions) coherent(run int) bool { return r.large(r.weight[r.root[run]]) }

// coherencePairs returns the weight of each color's coherent pixels, α, and of the others, β.
func (r *regions) coherencePairs() (pairs [axes]int64) {
	// Only roots have a weight.
	for i, weight := range r.weight {
		pairs[2*int(r.runs[i].Label)+count(!r.large(weight))] += weight
	}
	return pairs
}

func findRegions(s *quantize.Segmentation) *regions {
	r := spareRegions.Get().(*regions)
	r.runs = s.Runs
	r.root, r.weight = lists.Resized(r.root, len(s.Runs)), lists.Resized(r.weight, len(s.Runs))
	r.mapOwners(s.Width+1, s.Height+2)
	for _, link := range r.link(s.Width + 1) {
		r.join(link[0], link[1])
	}
	clear(r.weight)
	// A run points to an earlier one, whose root is already known.
	root := r.root
	weights := r.weight
	total := int64(0)
	for i := range s.Runs {
		first := root[root[i]]
		weight := s.Runs[i].Weight()
		root[i] = first
		weights[first] += weight
		total += weight
	}
	r.total = total
	return r
}

// mapOwners marks where each run starts and ends. The marks only grow, so a running maximum fills in the rest.
func (r *regions) mapOwners(stride, rows int) {
	r.owners = lists.Resized(r.owners, stride*rows+1)
	owners := r.owners
	clear(owners)
	for i := range r.runs {
		run := &r.runs[i]
		row := (int(run.Y)+1)*stride + 1
		owners[row+int(run.Start)] = uint64(i+1)<<8 | uint64(run.Label)
		owners[row+int(run.End)] = uint64(i+1)<<8 | noLabel
	}
	owner := uint64(noLabel)
	for i, mark := range owners {
		owner = max(owner, mark)
		owners[i] = owner
	}
}

// link finds the runs that touch. Of two such runs, one starts at or just past a
// pixel of the other, so only the neighbors of each first pixel matter. A run
// points to the one that it finds above it, and other pairs are returned.
// Whether runs touch is unpredictable, so the choices here compile to no branch.
func (r *regions) link(stride int) [][2]int32 {
	r.links = lists.Resized(r.links, 2*len(r.runs))
	owners := r.owners
	root := r.root
	links := r.links
	n := 0
	for i := range r.runs {
		run := &r.runs[i]
		at := (int(run.Y)+1)*stride + 1 + int(run.Start)
		label := uint64(run.Label)
		// match is the number of the pixel's run if that has this label, and otherwise more than any.
		match := func(pixel int) uint64 { return bits.RotateLeft64(owners[pixel]^label, -8) - 1 }
		root[i] = int32(min(uint64(i), match(at-stride), match(at-stride-1)))
		// A run that starts right below finds this one itself.
		below := match(at + stride - 1)
		links[n] = [2]int32{int32(below), int32(i)}
		n += count(below <= math.MaxInt32)
		// Only a change of alpha parts two runs of one color in a row.
		if left := match(at - 1); left <= math.MaxInt32 {
			links[n] = [2]int32{int32(left), int32(i)}
			n++
		}
	}
	return links[:n]
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (r *regions) join(a, b int32) {
	a, b = r.find(a), r.find(b)
	r.root[max(a, b)] = min(a, b)
}

func (r *regions) find(run int32) int32 {
	for r.root[run] != run {
		r.root[run] = r.root[r.root[run]]
		run = r.root[run]
	}
	return run
}
