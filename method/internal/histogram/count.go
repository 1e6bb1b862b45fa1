package histogram

import (
	"slices"

	"github.com/huedex/huedex/internal/kernel"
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
	hsv, partial := p.HSV(), make([][ways]int64, b.Len())
	var buffer [1024]uint16
	for start := 0; start < p.Pixels(); start += len(buffer) {
		bins := buffer[:min(len(buffer), p.Pixels()-start)]
		kernel.HSVBins(bins, hsv.H[start:], hsv.S[start:], hsv.V[start:], b.H, b.S, b.V)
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
