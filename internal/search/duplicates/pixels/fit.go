package pixels

import (
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// A resizing is how one channel, the source, is brought to the size of another,
// the target, before the two are compared.
type resizing struct {
	filter       filter
	across, down scale
	// inLight is set if light was averaged, and not levels.
	inLight bool
	// near and far weigh the Laplacians over one and two samples, which are added
	// to the result. They stand for the blur or sharpening of the program that resized.
	near, far float32
}

// plainResizing stretches the whole of a source over a target.
func plainResizing(source channel, width, height int) resizing {
	return resizing{
		across: scale{step: source.extentX / float64(width)},
		down:   scale{step: source.extentY / float64(height)},
	}
}

// gain is the factor by which the blur multiplies a wave, whose frequency is a
// share of the highest that the target can hold.
func (r resizing) gain(frequency float64) float64 {
	angle := math.Pi * frequency
	return 1 + float64(r.near)*(2*math.Cos(angle)-2) + float64(r.far)*(2*math.Cos(2*angle)-2)
}

// margin is how many samples around a tile are read to filter it.
const margin = 3

// A tile is a part of a channel at the size of the comparison.
type tile struct {
	// sharp has the whole margin, and smooth one sample less of it.
	sharp, smooth plane[float32]
	// The taps across are kept for the next tile, which often lies just below.
	across    []tap
	acrossFor tileColumns
}

type tileColumns struct {
	filter           filter
	scale            scale
	from, to, length int
}

func (t *tile) read(c channel, r resizing, place image.Rectangle) {
	place = place.Inset(-margin)
	if columns := (tileColumns{r.filter, r.across, place.Min.X, place.Max.X, c.width}); columns != t.acrossFor {
		t.across, t.acrossFor = r.across.taps(r.filter, place.Min.X, place.Dx(), c.width), columns
	}
	down := r.down.taps(r.filter, place.Min.Y, place.Dy(), c.height)
	if r.inLight {
		resampleLight(&t.sharp, c.plane, t.across, down)
	} else {
		resample(&t.sharp, c.plane, t.across, down)
	}
	if r.filter == cubic || r.filter == lanczos {
		clip(t.sharp.samples)
	}
	smooth(&t.smooth, t.sharp)
}

// inside leaves out the edge of a picture, which every program resizes in its own way.
func inside(c channel) image.Rectangle {
	whole := image.Rect(0, 0, c.width, c.height)
	if min(c.width, c.height) <= 4*margin {
		return whole
	}
	return whole.Inset(margin)
}

// busiestPlaces returns squares from all over a channel, each the one with the
// most edges in one of parts×parts parts.
func busiestPlaces(c channel, side, parts int) (places []image.Rectangle) {
	bounds := inside(c)
	columns, rows := max(1, bounds.Dx()/side), max(1, bounds.Dy()/side)
	best := make([]image.Rectangle, parts*parts)
	most := make([]int, parts*parts)
	for row := range rows {
		for column := range columns {
			corner := bounds.Min.Add(image.Pt(column*bounds.Dx()/columns, row*bounds.Dy()/rows))
			place := image.Rectangle{corner, corner.Add(image.Pt(side, side))}.Intersect(bounds)
			part := row*parts/rows*parts + column*parts/columns
			if edges := 1 + edgesIn(c, place); edges > most[part] {
				best[part], most[part] = place, edges
			}
		}
	}
	for _, place := range best {
		if !place.Empty() {
			places = append(places, place)
		}
	}
	return places
}

// edgesIn sums the steps between neighbors along some rows of a place.
func edgesIn(c channel, place image.Rectangle) (sum int) {
	for y := place.Min.Y; y < place.Max.Y; y += 5 {
		row := c.row(y)[place.Min.X:place.Max.X]
		for x := 1; x < len(row); x++ {
			step := int(row[x]) - int(row[x-1])
			sum += max(step, -step)
		}
	}
	return sum
}

// leastSquares finds the weights of some terms whose sum comes nearest to a value.
type leastSquares struct {
	size     int
	products [maxTerms * maxTerms]float64
	along    [maxTerms]float64
	squares  float64
	count    float64
}

const maxTerms = 16

func (l *leastSquares) add(terms []float64, value float64) {
	l.size = len(terms)
	for i, term := range terms {
		if term == 0 {
			continue
		}
		row := l.products[i*len(terms):][:len(terms)]
		for j := i; j < len(terms); j++ {
			row[j] += term * terms[j]
		}
		l.along[i] += term * value
	}
	l.squares += value * value
	l.count++
}

// solve returns the weights, and the mean square of what they leave. The ridge
// keeps the weight of a term that hardly varies near 0.
func (l *leastSquares) solve(ridge float64) (weights [maxTerms]float64, residual float64) {
	if l.count == 0 {
		return weights, 0
	}
	products := mat.NewSymDense(l.size, l.products[:l.size*l.size])
	for i := range l.size {
		products.SetSym(i, i, products.At(i, i)+ridge*l.count)
	}
	var factors mat.Cholesky
	solution := mat.NewVecDense(l.size, weights[:l.size])
	along := mat.NewVecDense(l.size, l.along[:l.size])
	if !factors.Factorize(products) || factors.SolveVecTo(solution, along) != nil {
		solution.Zero()
	}
	return weights, (l.squares - mat.Dot(solution, along)) / l.count
}

// A fitter finds how a target was resized from a source, by some parts of them.
type fitter struct {
	source, target channel
	places         []image.Rectangle
	targets        []tile
	scratch        tile
}

func newFitter(source, target channel) *fitter {
	const side = 24
	f := &fitter{source: source, target: target, places: busiestPlaces(target, side, 3)}
	f.targets = make([]tile, len(f.places))
	for i, place := range f.places {
		f.targets[i].read(target, plainResizing(target, target.width, target.height), place)
	}
	return f
}

// dropChanged forgets the third of the places in which the two differ most.
func (f *fitter) dropChanged(r resizing) {
	var misses []float64
	for i, place := range f.places {
		f.scratch.read(f.source, r, place)
		var miss float64
		for at, level := range f.scratch.smooth.samples {
			miss += math.Abs(float64(level - f.targets[i].smooth.samples[at]))
		}
		misses = append(misses, miss)
	}
	for range len(misses) / 3 {
		worst := slices.Index(misses, slices.Max(misses))
		misses = slices.Delete(misses, worst, worst+1)
		f.places = slices.Delete(f.places, worst, worst+1)
		f.targets = slices.Delete(f.targets, worst, worst+1)
	}
}

// best tries the filters. The best may also be off by part of a sample, as
// when a program keeps the exact scale and rounds the size. If it is off by more,
// the target was cropped, and no resizing explains it.
func (f *fitter) best() (_ resizing, explained bool) {
	const clearlyBetter = 0.8
	plain := plainResizing(f.source, f.target.width, f.target.height)
	best, least := f.refine(plain, false)
	consider := func(r resizing) {
		if fitted, residual := f.refine(r, false); residual < clearlyBetter*least {
			best, least = fitted, residual
		}
	}
	for other := triangle + 1; other < filterCount; other++ {
		consider(resizing{filter: other, across: plain.across, down: plain.down})
	}
	if best.filter >= nearest {
		return best, true
	}
	consider(resizing{filter: lanczos, across: plain.across, down: plain.down, inLight: true})
	moved, _ := f.refine(best, true)
	consider(moved)
	// Nobody resizes by a few pixels, but many crop by them.
	farthest := 0.6
	if plain.across.step < 1.05 {
		farthest = 0.25
	}
	off := max(best.across.offset(plain.across, f.target.width), best.down.offset(plain.down, f.target.height))
	return best, off <= farthest
}

// refine fits the blur of a resizing, and with move also where the target lies.
// It returns the mean square of the differences that remain.
func (f *fitter) refine(r resizing, move bool) (resizing, float64) {
	var fit leastSquares
	var terms [6]float64
	used := terms[:2]
	if move {
		used = terms[:]
	}
	for i, place := range f.places {
		f.scratch.read(f.source, r, place)
		source, target := f.scratch.smooth.samples, f.targets[i].smooth.samples
		stride := f.scratch.smooth.width
		// Neighbors say nearly the same after smoothing, so a checkerboard will do.
		for y := range place.Dy() {
			for x := y % 2; x < place.Dx(); x += 2 {
				at := (y+margin-1)*stride + x + margin - 1
				terms[0] = float64(laplacian(source, at, 1, stride))
				terms[1] = float64(laplacian(source, at, 2, 2*stride))
				if move {
					slopeX := float64(source[at+1]-source[at-1]) / 2
					slopeY := float64(source[at+stride]-source[at-stride]) / 2
					shareX := float64(place.Min.X+x) / float64(f.target.width)
					shareY := float64(place.Min.Y+y) / float64(f.target.height)
					terms[2], terms[3] = slopeX*(1-shareX), slopeX*shareX
					terms[4], terms[5] = slopeY*(1-shareY), slopeY*shareY
				}
				fit.add(used, float64(target[at]-source[at]))
			}
		}
	}
	weights, residual := fit.solve(0.02)
	r.near, r.far = float32(weights[0]), float32(weights[1])
	r.across = r.across.moved(weights[2], weights[3], f.target.width)
	r.down = r.down.moved(weights[4], weights[5], f.target.height)
	return r, residual
}

func laplacian(samples []float32, at, across, down int) float32 {
	return samples[at-across] + samples[at+across] + samples[at-down] + samples[at+down] - 4*samples[at]
}

// moved shifts the two ends of count samples, each by at most one sample.
func (s scale) moved(start, end float64, count int) scale {
	start = min(max(start, -1), 1)
	end = min(max(end, -1), 1)
	return scale{s.origin + start*s.step, s.step * (1 + (end-start)/float64(count))}
}

// offset is how far the ends of count samples are from those on another scale, in samples.
func (s scale) offset(other scale, count int) float64 {
	start := s.origin - other.origin
	end := start + float64(count)*(s.step-other.step)
	return max(math.Abs(start), math.Abs(end)) / other.step
}
