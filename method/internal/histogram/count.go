package histogram

import (
	"slices"

	"github.com/huedex/huedex/method/internal/vector"
	"github.com/huedex/huedex/picture"
)

// usual are the paper's finer bins. Its coarser ones are unions of them, so one
// count serves both of its histograms.
var usual = Bins{16, 4, 4}

var usualCounts = picture.NewView(func(p *picture.Picture, counts *[]int64) { *counts = usual.count(p) })

// Count returns the alpha in each bin, or the pixels if the picture is opaque,
// and their total. A picture with nothing visible counts as black.
func (b Bins) Count(p *picture.Picture) (counts []int64, total int64) {
	if usual.H%b.H == 0 && usual.S%b.S == 0 && usual.V%b.V == 0 {
		counts = b.merge(*usualCounts.Of(p))
	} else {
		counts = b.count(p)
	}
	for _, count := range counts {
		total += count
	}
	if total == 0 {
		counts[0], total = 1, 1
	}
	return counts, total
}

// Share returns the word for a part of a total.
func Share(part, total int64) uint16 {
	return vector.NearestWord(float64(part*Whole) / float64(total))
}

func (b Bins) merge(fine []int64) []int64 {
	if b == usual {
		return slices.Clone(fine)
	}
	counts := make([]int64, b.Len())
	for index, count := range fine {
		if count > 0 {
			h, s, v := usual.Place(index)
			counts[b.Index(h*b.H/usual.H, s*b.S/usual.S, v*b.V/usual.V)] += count
		}
	}
	return counts
}

func (b Bins) count(p *picture.Picture) []int64 {
	// Neighbors mostly share a bin, and would each wait for the last one's sum.
	const ways = 4
	hsv, grid := p.HSV(), b.grid()
	partial := make([][ways]int64, b.Len())
	var buffer [1024]uint16
	for start := 0; start < p.Pixels(); start += len(buffer) {
		bins := buffer[:min(len(buffer), p.Pixels()-start)]
		findBins(bins, hsv.H[start:], hsv.S[start:], hsv.V[start:], &grid)
		i := 0
		for ; p.A == nil && i+ways <= len(bins); i += ways {
			four := (*[ways]uint16)(bins[i : i+ways])
			partial[four[0]][0]++
			partial[four[1]][1]++
			partial[four[2]][2]++
			partial[four[3]][3]++
		}
		for ; i < len(bins); i++ {
			weight := int64(1)
			if p.A != nil {
				weight = int64(p.A[start+i])
			}
			partial[bins[i]][i%ways] += weight
		}
	}
	counts := make([]int64, b.Len())
	for index, parts := range partial {
		counts[index] = parts[0] + parts[1] + parts[2] + parts[3]
	}
	return counts
}

// maxAxisBins is the most bins on one axis for which findBins is exact.
const maxAxisBins = 360

// binning is how one channel adds to a bin's number.
type binning struct {
	scale, nudge float32
	last, stride int32
}

func (b Bins) grid() [3]binning {
	// This is more than float32 can be off, in bins, and less than the 1/1530
	// by which an 8-bit color that is not on an edge misses it.
	const nudge = 1.0 / 4096
	return [3]binning{
		{float32(b.H) / 2, nudge, int32(b.H - 1), int32(b.S * b.V)},
		{float32(b.S), nudge, int32(b.S - 1), int32(b.V)},
		{float32(b.V), nudge, int32(b.V - 1), 1},
	}
}

func (b *binning) of(x float32) int32 { return min(int32(x*b.scale+b.nudge), b.last) * b.stride }

// findBinsPlain gives each pixel its bin. A color on an edge belongs to the upper one.
func findBinsPlain(bins []uint16, h, s, v []float32, grid *[3]binning) {
	for i := range bins {
		bins[i] = uint16(grid[0].of(h[i]) + grid[1].of(s[i]) + grid[2].of(v[i]))
	}
}
