package kernel

import "math"

//go:generate go run -C gen ./idct -out ../idct_amd64.s -stubs ../idct_stubs_amd64.go -pkg kernel

// The inverse DCT of Arai, Agui and Nakajima, for 1, 2, 4 or 8 points. Taking
// fewer points than a block has gives the block at a reduced size.

// DCTScales returns the factors for [BlockLayout.InverseDCT], from a quantization table in zigzag order.
func (l *BlockLayout) DCTScales(quantizer *[64]uint16) (scales [64]float32) {
	factors := [8]float64{1}
	for u := 1; u < l.size; u++ {
		factors[u] = math.Sqrt2 * math.Cos(float64(u)*math.Pi/float64(2*l.size))
	}
	for k, at := range Zigzag {
		if row, column := int(at/8), int(at%8); row < l.size && column < l.size {
			scales[row*l.size+column] = float32(float64(quantizer[k]) * factors[row] * factors[column] / 8)
		}
	}
	return scales
}

// InverseDCT turns a row of blocks into rows of samples, which divide Len evenly.
func (l *BlockLayout) InverseDCT(samples []uint8, coefficients []int16, scales *[64]float32) {
	l.inverseDCT(samples[:l.Len()], coefficients[:l.Len()], scales)
}

func (l *BlockLayout) inverseDCTPlain(samples []uint8, coefficients []int16, scales *[64]float32) {
	size, stride := l.size, l.stride
	var rows [8][8]float32
	var column [8]float32
	for block := range stride {
		for u := range size {
			for v := range size {
				column[v] = float32(float32(coefficients[(v*size+u)*stride+block]) * scales[v*size+u])
			}
			inverseDCT1D(&column, size)
			for y := range size {
				rows[y][u] = column[y]
			}
		}
		for y := range size {
			row := &rows[y]
			row[0] += 128
			inverseDCT1D(row, size)
			for x, out := 0, samples[(y*stride+block)*size:][:size]; x < len(out); x++ {
				out[x] = nearestSample(row[x])
			}
		}
	}
}

func inverseDCT1D(c *[8]float32, size int) {
	switch size {
	case 2:
		c[0], c[1] = c[0]+c[1], c[0]-c[1]
	case 4:
		c[0], c[1], c[2], c[3] = inverseDCT4(c[0], c[1], c[2], c[3])
	case 8:
		e0, e1, e2, e3 := inverseDCT4(c[0], c[2], c[4], c[6])
		sum17, diff17, sum53, diff53 := c[1]+c[7], c[1]-c[7], c[5]+c[3], c[5]-c[3]
		rotated := float32((diff53 + diff17) * 1.847759065)
		o0 := sum17 + sum53
		o1 := rotated - float32(diff53*2.613125930) - o0
		o2 := float32((sum17-sum53)*math.Sqrt2) - o1
		o3 := rotated - float32(diff17*1.082392200) - o2
		c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7] = e0+o0, e1+o1, e2+o2, e3+o3, e3-o3, e2-o2, e1-o1, e0-o0
	}
}

func inverseDCT4(c0, c1, c2, c3 float32) (_, _, _, _ float32) {
	e0, e1, o0 := c0+c2, c0-c2, c1+c3
	o1 := float32((c1-c3)*math.Sqrt2) - o0
	return e0 + o0, e1 + o1, e1 - o1, e0 - o0
}
