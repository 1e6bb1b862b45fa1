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
	r := coefficientReader{decoder: d, block: b, isChroma: min(b.component, 1), order: d.orderOf(b)}
	r.within = &scans()[r.order][2]
	r.untransformed = d.lossless || b.log <= d.slice.maxUntransformedLog && d.flag(untransformedBit+r.isChroma)
	differential := r.untransformed && d.differential && (b.mode == horizontal || b.mode == vertical)
	r.hidesSigns = d.slice.hidesSigns && !d.lossless && !differential
	r.step, r.scaling, r.shift = 1, &flatList, 4
	if !d.lossless {
		r.step = d.stepOf(b.component)
		r.shift = uint(d.Depth + b.log - 5)
		if d.scaling != nil && (!r.untransformed || b.log == 2) {
			r.scaling = &cmp.Or(d.slice.scaling, d.scaling)[b.log-2][b.component]
		}
	}
	r.read()
	if r.untransformed {
		d.copyCoefficients(b, residual)
	} else {
		d.transform(b, residual, r.extent)
	}
	if differential {
		accumulate(b, residual)
	}
	clear(d.coefficients[:r.extent.Y*maxBlock])
}

// orderOf returns the scan of a block. That of a small one runs across the direction of its prediction.
func (d *decoder) orderOf(b *block) int {
	isSmall := b.log == 2 || b.log == 3 && (b.component == 0 || d.is444())
	switch {
	case isSmall && abs(b.mode-horizontal) <= 4:
		return byColumns
	case isSmall && abs(b.mode-vertical) <= 4:
		return byRows
	}
	return diagonal
}

func (d *decoder) copyCoefficients(b *block, residual *square) {
	side := 1 << b.log
	for y := range side {
		for x := range side {
			value := d.coefficients[y*maxBlock+x]
			if side == 4 && d.rotateUntransformed {
				value = d.coefficients[(3-y)*maxBlock+3-x]
			}
			if !d.lossless {
				value = (value<<(5+b.log) + 1<<(19-d.Depth)) >> (20 - d.Depth)
			}
			residual[y*maxBlock+x] = value
		}
	}
}

// accumulate adds up differences along the direction of a block's prediction (8.6.8).
func accumulate(b *block, residual *square) {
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
	side, waves := 1<<b.log, &cosines()[b.log-2]
	if side == 4 && b.component == 0 {
		waves = &sines
	}
	mixWaves(&d.halfway, &d.coefficients, waves, extent.X, extent.Y, side, 7)
	mixWaves(residual, &d.halfway, waves, side, extent.X, side, 20-d.Depth)
}

// mixWavesPlain sets each of some rows of dst to a sum of the first waves, which the column of
// weights with the same number multiplies. Sums are divided by 1<<shift, and kept within 16 bits.
func mixWavesPlain(dst, weights, waves *square, rows, terms, side, shift int) {
	for y := range rows {
		sums := dst.row(y, side)
		clear(sums)
		for k := range terms {
			if weight := weights[k*maxBlock+y]; weight != 0 {
				for x, sample := range waves.row(k, side) {
					sums[x] += weight * sample
				}
			}
		}
		for x, sum := range sums {
			sums[x] = clamp((sum+1<<(shift-1))>>shift, math.MinInt16, math.MaxInt16)
		}
	}
}

// sines are the waves of the smallest luma blocks.
var sines = square{
	0 * maxBlock: 29, 55, 74, 84,
	1 * maxBlock: 74, 74, 0, -74,
	2 * maxBlock: 84, -29, -74, 55,
	3 * maxBlock: 55, -84, 74, -29,
}

// cosines are the waves of the other blocks, from 4×4 up.
var cosines = sync.OnceValue(func() *[4]square {
	// A quarter of a turn has 32 steps. Only the constant wave is ever at step 0.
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
