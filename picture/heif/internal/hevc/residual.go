package hevc

import (
	"cmp"
	"image"
	"math"
	"sync"
)

// The side of the largest block.
const (
	maxBlockLog = 5
	maxBlock    = 1 << maxBlockLog
)

// square holds a block of any size in its top left corner.
type square [maxBlock * maxBlock]int32

func (s *square) row(y, length int) []int32 { return s[y*maxBlock:][:length] }

// residuals is the memory in which blocks are worked out.
type residuals struct {
	// coefficients is all zeros between blocks.
	coefficients, halfway, luma, chroma square
}

// readResidual decodes what is added to a block's prediction (8.6.2).
func (d *decoder) readResidual(b *block, residual *square) {
	r := coefficientReader{decoder: d, block: b, isChroma: min(b.component, 1), scanIndex: d.scanIndexOf(b)}
	r.coefficientScan = &scans()[r.scanIndex][2]
	r.skipsTransform = d.transquantBypass ||
		b.log <= d.slice.maxTransformSkipLog && d.flag(ctxTransformSkip+r.isChroma)
	rdpcm := r.skipsTransform && d.implicitRDPCM && (b.mode == horizontal || b.mode == vertical)
	r.signHiding = d.slice.signHiding && !d.transquantBypass && !rdpcm
	r.step, r.scaling, r.shift = 1, &flatList, 4
	if !d.transquantBypass {
		r.step = d.stepOf(b.component)
		r.shift = uint(d.Depth + b.log - 5)
		if d.scaling != nil && (!r.skipsTransform || b.log == 2) {
			r.scaling = &cmp.Or(d.slice.scaling, d.scaling)[b.log-2][b.component]
		}
	}
	r.read()
	if r.skipsTransform {
		d.copyCoefficients(b, residual)
	} else {
		d.transform(b, residual, r.extent)
	}
	if rdpcm {
		undoRDPCM(b, residual)
	}
	clear(d.coefficients[:r.extent.Y*maxBlock])
}

// scanIndexOf returns the scan of a block. That of a small one runs across the direction of its prediction.
func (d *decoder) scanIndexOf(b *block) int {
	isSmall := b.log == 2 || b.log == 3 && (b.component == 0 || d.is444())
	switch {
	case isSmall && abs(b.mode-horizontal) <= 4:
		return verticalScan
	case isSmall && abs(b.mode-vertical) <= 4:
		return horizontalScan
	}
	return diagonalScan
}

func (d *decoder) copyCoefficients(b *block, residual *square) {
	side := 1 << b.log
	for y := range side {
		for x := range side {
			value := d.coefficients[y*maxBlock+x]
			if side == 4 && d.transformSkipRotation {
				value = d.coefficients[(3-y)*maxBlock+3-x]
			}
			if !d.transquantBypass {
				value = (value<<(5+b.log) + 1<<(19-d.Depth)) >> (20 - d.Depth)
			}
			residual[y*maxBlock+x] = value
		}
	}
}

// undoRDPCM adds up the differences that residual differential pulse code modulation (RDPCM)
// took along the direction of a block's prediction (8.6.8).
func undoRDPCM(b *block, residual *square) {
	along, across := 1, maxBlock
	if b.mode == vertical {
		along, across = maxBlock, 1
	}
	for line := range 1 << b.log {
		for i := 1; i < 1<<b.log; i++ {
			at := line*across + i*along
			residual[at] += residual[at-along]
		}
	}
}

// transform is the inverse transform, down the columns and then along the rows (8.6.4).
// Most coefficients are zero, so it multiplies only those within their extent.
func (d *decoder) transform(b *block, residual *square, extent image.Point) {
	side, basis := 1<<b.log, &dctBases()[b.log-2]
	if side == 4 && b.component == 0 {
		basis = &dstBasis
	}
	transformPass(&d.halfway, &d.coefficients, basis, extent.X, extent.Y, side, 7)
	transformPass(residual, &d.halfway, basis, side, extent.X, side, 20-d.Depth)
}

// transformPassPlain transforms the first columns of src, which hold so many terms, into the rows of dst.
// Each is a weighted sum of the basis functions, divided by 1<<shift and kept within 16 bits.
func transformPassPlain(dst, src, basis *square, rows, terms, side, shift int) {
	for y := range rows {
		sums := dst.row(y, side)
		clear(sums)
		for k := range terms {
			if weight := src[k*maxBlock+y]; weight != 0 {
				for x, sample := range basis.row(k, side) {
					sums[x] += weight * sample
				}
			}
		}
		for x, sum := range sums {
			sums[x] = clamp((sum+1<<(shift-1))>>shift, math.MinInt16, math.MaxInt16)
		}
	}
}

// dstBasis is the discrete sine transform, for the smallest luma blocks.
var dstBasis = square{
	0 * maxBlock: 29, 55, 74, 84,
	1 * maxBlock: 74, 74, 0, -74,
	2 * maxBlock: 84, -29, -74, 55,
	3 * maxBlock: 55, -84, 74, -29,
}

// dctBases are the discrete cosine transforms of the other blocks, from 4×4 up.
var dctBases = sync.OnceValue(func() *[4]square {
	// A quarter of a turn has 32 steps. Only the DC function is ever at step 0.
	quarterTurn := [33]int32{
		64, 90, 90, 90, 89, 88, 87, 85, 83, 82, 80, 78, 75, 73, 70, 67,
		64, 61, 57, 54, 50, 46, 43, 38, 36, 31, 25, 22, 18, 13, 9, 4, 0,
	}
	var all [4]square
	for size := range all {
		side := 4 << size
		for k := range side {
			for x := range side {
				angle := (2*x + 1) * k * (maxBlock / side) % 128
				angle = min(angle, 128-angle)
				all[size][k*maxBlock+x] = quarterTurn[min(angle, 64-angle)] * int32(1-2*count(angle > 32))
			}
		}
	}
	return &all
})

func (d *decoder) addResidual(b *block, residual *square) {
	plane, side := &d.planes[b.component], 1<<b.log
	samples := plane.Samples[b.y*plane.Stride+b.x:][:(side-1)*plane.Stride+side]
	addSquare(samples, residual, plane.Stride, side, 1<<d.Depth-1)
}

// addSquarePlain adds a residual to samples, and keeps them from 0 to highest.
func addSquarePlain(samples []uint16, residual *square, stride, side int, highest int32) {
	for y := range side {
		row := samples[y*stride:][:side]
		for x, value := range residual.row(y, side) {
			row[x] = uint16(clamp(int32(row[x])+value, 0, highest))
		}
	}
}
