package pixels

import "math"

// These are the loops that run over every pixel. Each has a vector version, described
// in loops_asm.go. The conversions keep a processor from fusing operations, so that all round alike.

func addBytesPlain(sums []float32, row []uint8, weight float32) {
	for i, level := range row[:len(sums)] {
		sums[i] += float32(weight * float32(level))
	}
}

func addFloatsPlain(sums, row []float32, weight float32) {
	for i, level := range row[:len(sums)] {
		sums[i] += float32(weight * level)
	}
}

// clipPlain cuts off what a sharp filter overshoots, as storing it in bytes does.
func clipPlain(levels []float32) {
	for i, level := range levels {
		levels[i] = min(max(level, 0), 255)
	}
}

func weigh121Plain(dst, before, middle, after []float32) {
	for i := range dst {
		dst[i] = (before[i] + after[i] + (middle[i] + middle[i])) * 0.25
	}
}

// subtractRowPlain adds the differences of two rows to sums, and their squares to powers.
// It keeps the largest square in peaks.
func subtractRowPlain(peaks, powers, sums, a, b []float32) {
	for i := range peaks {
		power := float32((a[i] - b[i]) * (a[i] - b[i]))
		peaks[i] = max(peaks[i], power)
		powers[i] += power
		sums[i] += a[i] - b[i]
	}
}

func addAroundPlain(sums, left, right, above, below []float32, weight float32) {
	for i := range sums {
		sums[i] += float32((left[i] + right[i] + (above[i] + below[i])) * weight)
	}
}

func widenRangesPlain(lowest, highest, row []float32) {
	for i := range lowest {
		lowest[i] = min(lowest[i], row[i])
		highest[i] = max(highest[i], row[i])
	}
}

// mixBytesPlain takes weights that are positive and add up to 1.
func mixBytesPlain(dst, red, green, blue []uint8, redShare, greenShare, blueShare float32) {
	for i := range dst {
		sum := float32(redShare*float32(red[i])) + float32(greenShare*float32(green[i]))
		sum += float32(blueShare * float32(blue[i]))
		dst[i] = uint8(math.RoundToEven(float64(sum)))
	}
}
