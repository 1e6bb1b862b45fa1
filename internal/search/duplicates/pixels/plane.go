package pixels

import (
	"math"
	"slices"
)

// A plane is one channel of a picture, row by row. Pictures are kept in bytes,
// and the parts that are being compared in floats.
type plane[T uint8 | float32] struct {
	width, height int
	samples       []T
}

func newPlane[T uint8 | float32](width, height int) plane[T] {
	return plane[T]{width, height, make([]T, width*height)}
}

func (p plane[T]) row(y int) []T { return p.samples[y*p.width:][:p.width] }

// resize gives the plane another size and undefined samples, in the same memory if they fit.
func (p *plane[T]) resize(width, height int) {
	p.width, p.height = width, height
	if cap(p.samples) < width*height {
		p.samples = make([]T, width*height)
	}
	p.samples = p.samples[:width*height]
}

// A filter is a way in which programs resize pictures.
type filter int

const (
	// triangle, cubic and lanczos smooth over 1, 2 and 3 new samples to each side.
	triangle filter = iota
	cubic
	lanczos
	// area averages the samples that a new one covers.
	area
	// box averages the samples whose centers a new one covers.
	box
	// linear interpolates between two samples, and ignores the rest.
	linear
	// nearest takes the sample under the center of a new one.
	nearest
	// nearestToCorner takes the sample under its top left corner.
	nearestToCorner
	filterCount
)

// A scale places new samples along one axis of a plane: sample i covers the
// stretch from origin + i×step to origin + (i+1)×step.
type scale struct{ origin, step float64 }

// A tap makes one new sample: the weighted sum of old ones, from first on.
type tap struct {
	first   int
	weights []float32
}

// taps returns the taps of count new samples, from the one numbered from, along
// an axis of length old samples. Beyond its ends, the last sample repeats.
func (s scale) taps(f filter, from, count, length int) []tap {
	taps := make([]tap, count)
	radius := s.radius(f)
	weights := make([]float32, 0, count*(int(2*radius)+2))
	for i := range taps {
		center := s.center(f, from+i)
		low := int(math.Floor(center - radius + 0.5))
		high := max(low, int(math.Ceil(center+radius-0.5))-1)
		first := min(max(low, 0), length-1)
		last := min(max(high, 0), length-1)
		start := len(weights)
		weights = slices.Grow(weights, last-first+1)[:start+last-first+1]
		own := weights[start:]
		var total float32
		for j := low; j <= high; j++ {
			weight := f.weight(math.Abs(float64(j)+0.5-center), radius)
			own[min(max(j, first), last)-first] += weight
			total += weight
		}
		for j := range own {
			own[j] /= total
		}
		taps[i] = tap{first, own}
	}
	return taps
}

// center is where a filter puts the middle of new sample i.
func (s scale) center(f filter, i int) float64 {
	const rounding = 1e-6
	middle := s.origin + (float64(i)+0.5)*s.step
	switch f {
	case nearest:
		return math.Floor(middle+rounding) + 0.5
	case nearestToCorner:
		return math.Floor(middle-s.step/2+rounding) + 0.5
	case box:
		return middle + rounding
	}
	return middle
}

// radius is the distance from the center within which old samples count.
func (s scale) radius(f filter) float64 {
	switch f {
	case triangle:
		return max(s.step, 1)
	case cubic:
		return 2 * max(s.step, 1)
	case lanczos:
		return 3 * max(s.step, 1)
	case area:
		return max(s.step, 1)/2 + 0.5
	case box:
		return max(s.step, 1) / 2
	case linear:
		return 1
	}
	return 0.5
}

func (f filter) weight(distance, radius float64) float32 {
	switch f {
	case triangle, linear:
		return float32(max(0, radius-distance))
	case cubic:
		x := min(2*distance/radius, 2)
		if x < 1 {
			return float32((1.5*x-2.5)*x*x + 1)
		}
		return float32(((2.5-0.5*x)*x-4)*x + 2)
	case lanczos:
		x := math.Pi * max(3*distance/radius, 1e-6)
		// sin 3a = 3 sin a − 4 sin³ a
		third := math.Sin(x / 3)
		return float32(3 * third * third * (3 - 4*third*third) / (x * x))
	case area:
		return float32(min(1, max(0, radius-distance)))
	}
	return 1
}

// resample fills dst with the samples of src that the taps make.
func resample[T uint8 | float32](dst *plane[float32], src plane[T], across, down []tap) {
	resampleBy(addRow[T], dst, src, across, down)
}

// resampleLight is resample for a program that averages light, which is about the square of a level.
func resampleLight(dst *plane[float32], src plane[uint8], across, down []tap) {
	addSquares := func(sums []float32, row []uint8, weight float32) {
		for i, level := range row[:len(sums)] {
			sums[i] += weight * float32(int(level)*int(level))
		}
	}
	resampleBy(addSquares, dst, src, across, down)
	for i, light := range dst.samples {
		dst.samples[i] = float32(math.Sqrt(float64(max(light, 0))))
	}
}

func resampleBy[T uint8 | float32](
	add func(sums []float32, row []T, weight float32), dst *plane[float32], src plane[T], across, down []tap,
) {
	// Room beyond the plane's end holds the old columns, summed down, until they are summed across.
	left := across[0].first
	last := across[len(across)-1]
	dst.resize(len(across)*len(down)+last.first+len(last.weights)-left, 1)
	sums := dst.samples[len(across)*len(down):]
	dst.resize(len(across), len(down))
	from, to := copiedRun(across)
	for y, rows := range down {
		clear(sums)
		for i, weight := range rows.weights {
			add(sums, src.row(rows.first + i)[left:], weight)
		}
		out := dst.row(y)
		sumAcross(out[:from], sums, across[:from], left)
		if from < to {
			copy(out[from:to], sums[across[from].first-left:])
		}
		sumAcross(out[to:], sums, across[to:], left)
	}
}

func addRow[T uint8 | float32](sums []float32, row []T, weight float32) {
	switch row := any(row).(type) {
	case []uint8:
		addBytes(sums, row, weight)
	case []float32:
		addFloats(sums, row, weight)
	}
}

// copiedRun finds the taps that just copy one sample after another, as all but those
// in the margin do when the size stays the same.
func copiedRun(taps []tap) (from, to int) {
	middle := len(taps) / 2
	copies := func(i int) bool {
		return len(taps[i].weights) == 1 && taps[i].first-i == taps[middle].first-middle
	}
	for to = middle; to < len(taps) && copies(to); {
		to++
	}
	for from = middle; from > 0 && to > middle && copies(from-1); {
		from--
	}
	return from, to
}

// sumAcross applies taps to a row that starts at the sample numbered left.
func sumAcross(out, row []float32, taps []tap, left int) {
	for x, columns := range taps {
		weights := columns.weights
		in := row[columns.first-left:][:len(weights)]
		// Two sums do not wait for each other.
		var even, odd float32
		for i := 1; i < len(weights); i += 2 {
			even += weights[i-1] * in[i-1]
			odd += weights[i] * in[i]
		}
		if len(weights)%2 == 1 {
			even += weights[len(weights)-1] * in[len(weights)-1]
		}
		out[x] = even + odd
	}
}

// smooth sets dst to src filtered with 1 2 1 along both axes. It is one sample
// smaller on every side.
func smooth(dst *plane[float32], src plane[float32]) {
	width, height := src.width-2, src.height-2
	dst.resize(width*height+src.width, 1)
	columns := dst.samples[width*height:]
	dst.resize(width, height)
	for y := range height {
		weigh121(columns, src.row(y), src.row(y+1), src.row(y+2))
		weigh121(dst.row(y), columns, columns[1:], columns[2:])
	}
}

// A channel is a plane of a picture. Its extent is the picture's size in samples,
// which ends in a half where color is kept at half of an odd size.
type channel struct {
	plane[uint8]
	extentX, extentY float64
}

// scaledTo returns the whole channel, smoothly resized.
func (c channel) scaledTo(width, height int) (scaled plane[float32]) {
	across := scale{step: c.extentX / float64(width)}.taps(triangle, 0, width, c.width)
	down := scale{step: c.extentY / float64(height)}.taps(triangle, 0, height, c.height)
	resample(&scaled, c.plane, across, down)
	return scaled
}
