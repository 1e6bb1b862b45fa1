package vector

import (
	"encoding/binary"
	"math"

	"github.com/huedex/huedex/internal/simd"
	"github.com/huedex/huedex/method"
)

// The accelerator is a copy of the vectors with 4 bits a value, so a scan reads half the bytes.
// The copy gives an upper bound of each cosine, and only rows whose bound reaches the threshold
// are scored.
//
// A network's vectors mostly point the same way. So a row keeps its part along the segment's mean
// direction as a float, and only the rest is rounded. By the Cauchy-Schwarz inequality, rounding
// changes a dot product by at most the length of the query times the length of the error.
//
//	direction, scales  a float32 for each padded dimension
//	rows               for each: the floats of a rowHeader, then the codes
//
// Each 32 bytes of codes hold 32 dimensions in their low halves, and the next 32 in their high ones.
const (
	groupDimensions = 64
	rowHeaderBytes  = 16
	// codeMiddle is the code that would stand for 0.
	codeMiddle = 7.5
	// stepPerDeviation spreads 16 levels over normal values with the least error.
	stepPerDeviation = 0.335
	// blockRows is how many rows are bounded between looks at the threshold.
	blockRows = 32
	// slack allows for the rounding of floats.
	slack = 1e-4
)

// The floats of a row's header, by their offsets.
const (
	alongAt   = 0  // the row's part along the mean direction
	stepAt    = 4  // what one level is worth, times each dimension's scale
	errorAt   = 8  // the length of the rounding error
	codeSumAt = 12 // the sum of the codes
)

func padded(dimensions int) int { return (dimensions + groupDimensions - 1) &^ (groupDimensions - 1) }

func putFloat(data []byte, value float32) {
	binary.LittleEndian.PutUint32(data, math.Float32bits(value))
}

func (v vectors) Accelerate(rows []byte) []byte {
	count := len(rows) / v.width
	dimensions := padded(Dimensions(v.width))
	stride := rowHeaderBytes + dimensions/2
	accelerator := make([]byte, 8*dimensions+count*stride)
	direction, scales := v.spread(rows)
	for i := range dimensions {
		putFloat(accelerator[4*i:], direction[i])
		putFloat(accelerator[4*(dimensions+i):], scales[i])
	}
	values := make([]float32, dimensions)
	for row := range count {
		clear(values)
		decodeInto(values, rows[row*v.width:][:v.width])
		roundRow(accelerator[8*dimensions+row*stride:][:stride], values, direction, scales)
	}
	return accelerator
}

// spread returns the mean direction of a sample of the rows, and how widely each dimension varies.
// A dimension that is only padding has the scale 0.
func (v vectors) spread(rows []byte) (direction, scales []float32) {
	dimensions := Dimensions(v.width)
	means, squares := make([]float64, dimensions), make([]float64, dimensions)
	values := make([]float32, dimensions)
	count := len(rows) / v.width
	sampled := min(count, 2048)
	for n := range sampled {
		decodeInto(values, rows[n*count/sampled*v.width:][:v.width])
		for i, value := range values {
			means[i] += float64(value) / float64(sampled)
			squares[i] += float64(value*value) / float64(sampled)
		}
	}
	var length, variance float64
	for i, mean := range means {
		length = math.Hypot(length, mean)
		variance += (squares[i] - mean*mean) / float64(dimensions)
	}
	direction, scales = make([]float32, padded(dimensions)), make([]float32, padded(dimensions))
	for i, mean := range means {
		if length > slack {
			direction[i] = float32(mean / length)
		}
		// A tiny scale would give its dimension no part in the rounded query.
		scales[i] = float32(math.Sqrt(max(squares[i]-mean*mean, variance/4, 1e-12)))
	}
	return direction, scales
}

// roundRow writes one row of the accelerator. It changes values.
func roundRow(dst []byte, values, direction, scales []float32) {
	var along, squares, largest, dimensions float32
	for i, value := range values {
		along += value * direction[i]
	}
	for i, scale := range scales {
		if scale > 0 {
			values[i] = (values[i] - along*direction[i]) / scale
			squares += values[i] * values[i]
			largest = max(largest, values[i], -values[i])
			dimensions++
		}
	}
	// Values that are far from normal, as after a ReLU, would lose too much by being clipped.
	step := max(stepPerDeviation*float32(math.Sqrt(float64(squares/dimensions))), largest/11, 1e-12)
	var errorSquares, codeSum float32
	for i, value := range values {
		code := int(max(0, min(15, value/step+codeMiddle+0.5)))
		lost := (value - (float32(code)-codeMiddle)*step) * scales[i]
		errorSquares += lost * lost
		codeSum += float32(code)
		dst[rowHeaderBytes+i/groupDimensions*32+i%32] |= byte(code << (i % groupDimensions / 32 * 4))
	}
	putFloat(dst[alongAt:], along)
	putFloat(dst[stepAt:], step)
	putFloat(dst[errorAt:], float32(math.Sqrt(float64(errorSquares))))
	putFloat(dst[codeSumAt:], codeSum)
}

// roundedQuery is a query in the terms of one segment's accelerator.
type roundedQuery struct {
	// weights are the query's part across the mean direction, times the scales, in steps of
	// unit. They are stored plus weightOffset, and weightSum is their sum without that.
	weights         []byte
	unit, weightSum float32
	// along is its part along the mean direction, and length that of the rounded part across.
	along, length float32
	// lost is the most that rounding the query changes a cosine.
	lost float32
}

const weightOffset = 128

func (s *scorer) round(header []byte) roundedQuery {
	dimensions := padded(len(s.weights))
	q := roundedQuery{weights: make([]byte, dimensions), unit: 1e-30}
	across := make([]float32, dimensions)
	for i, weight := range s.weights {
		across[i] = float32(float64(weight) * s.unit)
		q.along += across[i] * readFloat(header[4*i:])
	}
	scale := func(i int) float32 { return readFloat(header[4*(dimensions+i):]) }
	for i := range across {
		across[i] -= q.along * readFloat(header[4*i:])
		q.unit = max(q.unit, max(across[i], -across[i])*scale(i)/127)
	}
	var squares, lostSquares float64
	for i, value := range across {
		weight := math.Round(float64(value * scale(i) / q.unit))
		q.weights[i] = byte(weight + weightOffset)
		q.weightSum += float32(weight)
		if scale(i) > 0 {
			rounded := weight * float64(q.unit) / float64(scale(i))
			squares += rounded * rounded
			lostSquares += (rounded - float64(value)) * (rounded - float64(value))
		}
	}
	q.length = float32(math.Sqrt(squares))
	q.lost = float32(math.Sqrt(lostSquares)) + slack
	return q
}

// bound returns the most that a row's cosine can be, given the dot product of its codes.
func (q *roundedQuery) bound(header []byte, product int32) float32 {
	centered := float32(product) - weightOffset*readFloat(header[codeSumAt:]) - codeMiddle*q.weightSum
	across := centered * q.unit * readFloat(header[stepAt:])
	return q.along*readFloat(header[alongAt:]) + across + q.length*readFloat(header[errorAt:]) + q.lost
}

func (s *scorer) Scan(segment method.Segment, collector method.Collector) {
	dimensions := padded(len(s.weights))
	stride := rowHeaderBytes + dimensions/2
	width := Width(len(s.weights))
	q := s.round(segment.Accelerator.Slice(0, 8*dimensions))
	noter, takesBounds := collector.(method.Noter)
	var products [blockRows]int32
	// A block's candidates are scored after the next block, by when their rows are in the cache.
	var candidates []int
	for first := 0; first < segment.Count; first += blockRows {
		count := min(blockRows, segment.Count-first)
		block := segment.Accelerator.Slice(8*dimensions+first*stride, count*stride)
		dotCodes(products[:count], block[rowHeaderBytes:], q.weights, stride)
		candidates = offerAll(collector, candidates)
		least := float32(2*collector.Threshold() - 1)
		for i, product := range products[:count] {
			bound := q.bound(block[i*stride:][:rowHeaderBytes], product)
			switch row := first + i; {
			case bound < least || !segment.Allowed.Has(row):
			case takesBounds:
				noter.Note(row, min(1, float64(1+bound)/2))
			default:
				simd.Prefetch(segment.Rows.Slice(row*width, width))
				candidates = append(candidates, row)
			}
		}
	}
	offerAll(collector, candidates)
}

func offerAll(collector method.Collector, rows []int) []int {
	for _, row := range rows {
		collector.Offer(row)
	}
	return rows[:0]
}

// dotCodesPlain writes the dot product of weights with the 4-bit codes of each row.
func dotCodesPlain(products []int32, rows, weights []byte, stride int) {
	for row := range products {
		sum := int32(0)
		for i, pair := range rows[row*stride:][:len(weights)/2] {
			at := i/32*groupDimensions + i%32
			sum += int32(pair&15)*int32(weights[at]) + int32(pair>>4)*int32(weights[at+32])
		}
		products[row] = sum
	}
}
