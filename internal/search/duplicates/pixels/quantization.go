package pixels

import (
	"image"
	"math"
)

// JPEG rounds the cosine coefficients of each block to multiples of some steps.
// This file reads what that rounding tells of a picture's history.

// jpegNoise is the root mean square of the error that a JPEG's quantization leaves
// in busy parts of the luma, after [smooth]. It is 0 for other formats.
func jpegNoise(steps []uint16) float64 {
	var power float64
	for i, step := range steps {
		across := math.Cos(float64(i%8) * math.Pi / 16)
		down := math.Cos(float64(i/8) * math.Pi / 16)
		passed := across * across * down * down * float64(step)
		// Rounding to a step leaves a twelfth of its square.
		power += passed * passed / 12
	}
	return math.Sqrt(power / 64)
}

// jpegBlocks returns the corners of some of JPEG's blocks, from the busiest parts of a picture.
func jpegBlocks(luma channel) (corners []image.Point) {
	const side = 5 * blockSide
	for _, place := range busiestPlaces(luma, side, 5) {
		for y := place.Min.Y / blockSide * blockSide; y+blockSide <= place.Max.Y; y += blockSide {
			for x := place.Min.X / blockSide * blockSide; x+blockSide <= place.Max.X; x += blockSide {
				corners = append(corners, image.Pt(x, y))
			}
		}
	}
	return corners
}

// cosines are the rows of JPEG's transform.
var cosines = func() (rows [blockSide][blockSide]float64) {
	for k := range rows {
		for x := range rows[k] {
			rows[k][x] = math.Cos(math.Pi*float64(k)*(float64(x)+0.5)/blockSide) / 2
			if k == 0 {
				rows[k][x] /= math.Sqrt2
			}
		}
	}
	return rows
}()

// blockCoefficients transforms a block. It also reports whether the block reaches
// black or white, where the decoder's clipping has moved the coefficients.
func blockCoefficients(luma channel, corner image.Point) (coefficients [blockSide][blockSide]float64, clipped bool) {
	for y := range blockSide {
		var across [blockSide]float64
		for x, level := range luma.row(corner.Y + y)[corner.X:][:blockSide] {
			clipped = clipped || level < 2 || level > 253
			for u := range across {
				across[u] += cosines[u][x] * float64(level)
			}
		}
		for v := range coefficients {
			for u := range across {
				coefficients[v][u] += cosines[v][y] * across[u]
			}
		}
	}
	return coefficients, clipped
}

// earlierNoise is the noise of a JPEG that a picture once was, or 0. Its first
// two coefficients then still gather at the multiples of a step.
func earlierNoise(img *Image) float64 {
	const largestStep, noisePerStep = 40, 0.26
	var values [2][]float64
	for _, corner := range jpegBlocks(img.luma) {
		if coefficients, clipped := blockCoefficients(img.luma, corner); !clipped {
			values[0] = append(values[0], coefficients[0][1])
			values[1] = append(values[1], coefficients[1][0])
		}
	}
	var steps [2]float64
	for i := range values {
		for step := 2.0; step <= largestStep; step++ {
			if gathers(values[i], step) {
				steps[i] = step
			}
		}
	}
	return noisePerStep * min(steps[0], steps[1])
}

// gathers reports whether values lie near many different multiples of a step.
func gathers(values []float64, step float64) bool {
	var sum, count float64
	multiples := map[float64]bool{}
	for _, value := range values {
		if multiple := math.Round(value / step); multiple != 0 {
			sum += math.Cos(2 * math.Pi * value / step)
			count++
			multiples[multiple] = true
		}
	}
	return len(multiples) >= 8 && sum > max(0.3*count, 3*math.Sqrt(count))
}

// rounding measures how a JPEG's low coefficients differ from those of another picture
// of its size, in its own steps. If it was made from that picture, they are off by
// a quarter of a step on average, and none by more than a half.
func rounding(jpeg, other *Image) (mean, beyondHalf float64) {
	// Rounding pixels to bytes moves a coefficient by up to this much.
	const slack = 0.8
	var count, steps float64
	for _, corner := range jpegBlocks(jpeg.luma) {
		own, _ := blockCoefficients(jpeg.luma, corner)
		others, _ := blockCoefficients(other.luma, corner)
		for i := 1; i < len(jpeg.Quantization); i++ {
			v, u := i/blockSide, i%blockSide
			step := float64(jpeg.Quantization[i])
			if u+v > 4 || max(math.Abs(own[v][u]), math.Abs(others[v][u])) < step/2 {
				continue
			}
			off := math.Abs(own[v][u] - others[v][u])
			count++
			steps += step
			mean += min(off, step)
			if off > step/2+slack {
				beyondHalf++
			}
		}
	}
	if count == 0 {
		// A flat picture tells nothing.
		return 0.25, 0
	}
	return mean / steps, beyondHalf / count
}

// gaps looks for signs that a JPEG was saved from one with coarser steps: some
// multiples of its own steps then cannot occur. It counts the coefficients that
// are such multiples, and how many would be by chance.
func gaps(fine *Image, coarser []uint16) (found, byChance float64) {
	for _, corner := range jpegBlocks(fine.luma) {
		coefficients, clipped := blockCoefficients(fine.luma, corner)
		for i := 1; i < len(coarser); i++ {
			step, coarse := float64(fine.Quantization[i]), float64(coarser[i])
			multiple := math.Round(math.Abs(coefficients[i/blockSide][i%blockSide]) / step)
			// The smallest steps are lost in the rounding and clipping of pixels.
			if multiple == 0 || step < 4 && coarse < 3*step || clipped && step < 16 {
				continue
			}
			isGap := func(multiple float64) float64 {
				if math.Abs(math.Round(multiple*step/coarse)*coarse-multiple*step) > step/2 {
					return 1
				}
				return 0
			}
			found += isGap(multiple)
			byChance += (isGap(multiple-1) + isGap(multiple+1)) / 2
		}
	}
	return found, byChance
}
