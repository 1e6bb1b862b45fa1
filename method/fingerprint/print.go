package fingerprint

import (
	"encoding/binary"
	"math"
)

// A print is a picture's lowest spatial frequencies in YCbCr, in sRGB levels.
// Its pattern is the cosine coefficients of Y, Cb and Cr out to a radius, then
// the tint in Cb and in Cr.
const (
	// These are the largest u² + v², and the numbers of coefficients that they admit.
	lumaLimit, chromaLimit = 73, 8
	lumaAxes, chromaAxes   = 66, 8

	patternAxes = lumaAxes + 2*chromaAxes + 2
	// Axes is the number of a print's coordinates: the pattern, then the three means.
	Axes = patternAxes + 3
)

// Where the fields start. Those of two bytes are little-endian.
const (
	patternAt  = 0                       // int8 each, in steps
	stepAt     = patternAt + patternAxes // the high half of a float32
	contrastAt = stepAt + 2              // the same: the pattern's Euclidean length
	meansAt    = contrastAt + 2          // uint16 each, in 1/256 of a level
	shapeAt    = meansAt + 6             // the working picture's width and height, a byte each
	width      = shapeAt + 2
)

// Print is a descriptor of the method.
type Print [width]byte

func (p *Print) uint16At(at int) uint16 { return binary.LittleEndian.Uint16(p[at:]) }
func (p *Print) floatAt(at int) float32 { return math.Float32frombits(uint32(p.uint16At(at)) << 16) }

// setFloat rounds up, so that the largest coefficient still fits its byte.
func (p *Print) setFloat(at int, value float32) {
	binary.LittleEndian.PutUint16(p[at:], uint16((math.Float32bits(value)+0xffff)>>16))
}

// Coordinate returns the print's place on an axis.
func (p *Print) Coordinate(axis int) float32 {
	if axis < patternAxes {
		return p.floatAt(stepAt) * float32(int8(p[patternAt+axis]))
	}
	return float32(p.uint16At(meansAt+2*(axis-patternAxes))) / 256
}

// Reach is the farthest that a copy can be from the print on an axis.
func (p *Print) Reach(axis int) float32 {
	pattern, means := tolerances(p.floatAt(contrastAt))
	if axis < patternAxes {
		return pattern
	}
	return means
}

// tolerances are how far resizing and compression move the pattern and the means.
// A faint pattern must match in proportion, or all dark photos would be copies.
func tolerances(contrast float32) (pattern, means float32) {
	return min(float32(0.3*contrast)+leastContrast, 0.8+float32(0.02*contrast)), min(2+contrast, 4)
}

// Within reports whether two prints are at most some tolerances apart. A picture and
// its resized or compressed copy are nearly always within 1, but so are some look-alikes.
func Within(a, b *Print, tolerances float32) bool {
	limit := tolerances * tolerances
	return squaredDistance(a, b, limit) <= limit
}

// squaredDistance is in tolerances, so a copy is within 1. It may stop once the sum is over limit.
// The conversions keep a processor from fusing operations, and so rounding its own way.
func squaredDistance(a, b *Print, limit float32) float32 {
	pattern, means := tolerances(min(a.floatAt(contrastAt), b.floatAt(contrastAt)))
	stepA, stepB := a.floatAt(stepAt)/pattern, b.floatAt(stepAt)/pattern
	var sum float32
	for i := range patternAxes {
		difference := float32(stepA*float32(int8(a[patternAt+i]))) - float32(stepB*float32(int8(b[patternAt+i])))
		sum += float32(difference * difference)
		if sum > limit {
			return sum
		}
	}
	for axis := patternAxes; axis < Axes; axis++ {
		difference := (a.Coordinate(axis) - b.Coordinate(axis)) / means
		sum += float32(difference * difference)
	}
	stretch := stretch(a, b)
	return sum + float32(stretch*stretch)
}

// stretch is 1 where the aspect ratios differ by 5% more than rounding to whole pixels explains.
func stretch(a, b *Print) float32 {
	widthA, heightA, widthB, heightB := int(a[shapeAt]), int(a[shapeAt+1]), int(b[shapeAt]), int(b[shapeAt+1])
	p, q := widthA*heightB, widthB*heightA
	rounding := max(widthA, heightA, widthB, heightB)
	return float32(20*max(0, p-q-rounding, q-p-rounding)) / float32(max(p, q, 1))
}
