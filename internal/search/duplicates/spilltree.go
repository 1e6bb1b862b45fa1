package duplicates

import (
	"context"
	"slices"
	"sync"

	"github.com/huedex/huedex/method/fingerprint"
)

const (
	// candidateDistance is how far apart the fingerprints of two candidates may be, in the
	// tolerances of their method. It is over 1 for tiny and for heavily compressed copies.
	candidateDistance = 2
	// A print's margin on an axis is this share of its tolerance. The distance of
	// two copies is spread over many axes, so on each they are nearly always within two margins.
	marginShare = 0.45
)

// linkNear joins the fingerprints that are near one another, without comparing every pair.
//
// It splits the points again and again, as a spill tree does: those within their
// margin of a split go to both sides. Only the points of each leaf are compared.
func linkNear(ctx context.Context, threads int, prints []fingerprint.Print) sets {
	l := &linker{prints: prints, linked: newSets(len(prints)), busy: make(chan struct{}, threads-1)}
	(&splitter{linker: l}).split(ctx, newSets(len(prints)))
	l.running.Wait()
	return l.linked
}

type linker struct {
	prints []fingerprint.Print
	lock   sync.Mutex
	linked sets
	// busy has a token for each goroutine beside the caller's.
	busy    chan struct{}
	running sync.WaitGroup
}

// A splitter is one goroutine's part of the work. It reuses its memory, since garbage
// would let the heap grow to twice the size of the fingerprints.
type splitter struct {
	*linker
	// parts has two lists of points for each depth.
	parts  [][2][]int32
	depth  int
	places []place
}

// A place is a point's side of a split, and how much of its margin lies between the two.
type place struct{ side, step uint8 }

const (
	leafSize = 32
	// sampleSize is the number of points that choose a split.
	sampleSize = 16
	// marginSteps is how finely the points within their margins are told apart.
	marginSteps = 16
	// worthAThread is the number of points for which a goroutine is started.
	worthAThread = 1 << 16
)

func (l *splitter) split(ctx context.Context, points []int32) {
	if len(points) <= leafSize {
		l.compareAll(points)
		return
	}
	if ctx.Err() != nil {
		return
	}
	lower, upper := l.partition(points, len(points)/sampleSize)
	if lower == nil {
		// Where the sample is all alike, the few that differ must be looked for.
		lower, upper = l.partition(points, 1)
	}
	if lower == nil {
		l.compareEqual(points)
		return
	}
	l.depth++
	defer func() { l.depth-- }()
	if len(lower) < worthAThread || !l.splitAside(ctx, lower) {
		l.split(ctx, lower)
	}
	l.split(ctx, upper)
}

// splitAside splits on another goroutine, if a thread is free.
func (l *linker) splitAside(ctx context.Context, points []int32) bool {
	select {
	case l.busy <- struct{}{}:
		points = slices.Clone(points)
		l.running.Go(func() {
			(&splitter{linker: l}).split(ctx, points)
			<-l.busy
		})
		return true
	default:
		return false
	}
}

// partition returns two overlapping parts, each smaller than the whole, or nil.
//
// In a crowd of look-alikes most points are within their margins. Only the nearest
// few then spill, so that the time stays in proportion. They still link the two sides.
func (l *splitter) partition(points []int32, stride int) (lower, upper []int32) {
	axis, middle := l.widestAxis(points, stride)
	l.places = slices.Grow(l.places[:0], len(points))
	places := l.places[:len(points)]
	clear(places)
	var counts [2][marginSteps + 1]int
	var sizes [2]int
	for i, point := range points {
		offset := (l.prints[point].Coordinate(axis) - middle) / l.margin(point, axis)
		if offset >= 0 {
			places[i].side = 1
		}
		places[i].step = uint8(min(marginSteps*max(offset, -offset), marginSteps))
		counts[places[i].side][places[i].step]++
		sizes[places[i].side]++
	}
	if min(sizes[0], sizes[1]) == 0 {
		return nil, nil
	}
	// From here on, counts has how many of each step are yet to spill.
	if l.depth == len(l.parts) {
		l.parts = append(l.parts, [2][]int32{})
	}
	parts := &l.parts[l.depth]
	for side := range counts {
		allowed := min(max(len(points)/8, leafSize/3), sizes[side]/2)
		parts[1-side] = slices.Grow(parts[1-side][:0], sizes[1-side]+allowed)
		for step := range marginSteps {
			counts[side][step] = min(counts[side][step], allowed)
			allowed -= counts[side][step]
		}
		counts[side][marginSteps] = 0
	}
	for i, at := range places {
		parts[at.side] = append(parts[at.side], points[i])
		if counts[at.side][at.step] > 0 {
			counts[at.side][at.step]--
			parts[1-at.side] = append(parts[1-at.side], points[i])
		}
	}
	return parts[0], parts[1]
}

// widestAxis returns the axis on which a sample spreads over the most margins, and its mean there.
func (l *linker) widestAxis(points []int32, stride int) (best int, middle float32) {
	var widest float64
	for axis := range fingerprint.Axes {
		var count, sum, squares float64
		origin := l.prints[points[0]].Coordinate(axis)
		for i := 0; i < len(points); i += stride {
			offset := float64(l.prints[points[i]].Coordinate(axis) - origin)
			count++
			sum += offset
			squares += offset * offset
		}
		margin := float64(l.margin(points[0], axis) + l.margin(points[len(points)/2], axis))
		width := (squares - sum*sum/count) / (margin * margin)
		if width > widest {
			widest = width
			best, middle = axis, origin+float32(sum/count)
		}
	}
	return best, middle
}

func (l *linker) compareAll(points []int32) {
	for i, a := range points {
		for _, b := range points[:i] {
			if l.near(a, b) {
				l.join(a, b)
			}
		}
	}
}

// compareEqual links points that no axis tells apart. They can still differ in
// what the axes leave out, such as shape, but only in a few ways.
func (l *linker) compareEqual(points []int32) {
	var firsts []int32
	for _, point := range points {
		matched := false
		for _, first := range firsts {
			if l.near(point, first) {
				l.join(point, first)
				matched = true
			}
		}
		if !matched {
			firsts = append(firsts, point)
		}
	}
}

func (l *linker) join(a, b int32) {
	l.lock.Lock()
	defer l.lock.Unlock()
	l.linked.join(int(a), int(b))
}

func (l *linker) near(a, b int32) bool {
	return fingerprint.Within(&l.prints[a], &l.prints[b], candidateDistance)
}

func (l *linker) margin(point int32, axis int) float32 {
	return marginShare * l.prints[point].Reach(axis)
}
