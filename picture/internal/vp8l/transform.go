package vp8l

// lanes is a pixel with 16 bits to a channel, so that all four are worked on at once.
// From the lowest they are blue, red, green and alpha.
type lanes uint64

const (
	ones  lanes = 0x0001_0001_0001_0001
	full        = 255 * ones
	black lanes = 255 << 48
)

func spread(argb uint32) lanes { return (lanes(argb) | lanes(argb)<<24) & full }

// rgba has red in its lowest byte.
func (p lanes) rgba() uint32 { return uint32(p)<<16 | uint32(p)>>16 | uint32(p>>24) }

func (p lanes) green() uint8 { return uint8(p >> 32) }

func mean(a, b lanes) lanes { return (a + b) >> 1 & full }

// clamp takes channels that are 256 too high.
func clamp(p lanes) lanes { return p&(p>>8&ones*255) | p>>9&ones*255 }

func manhattan(a, b lanes) lanes {
	difference := a + 256*ones - b
	negative := ^difference >> 8 & ones
	return (difference&full ^ negative*255 + negative) * ones >> 48
}

// A transform is undone on each row in turn, in place. It may widen the row within its capacity.
type transform func(row []lanes, y int) []lanes

func addGreen(row []lanes, _ int) []lanes {
	for x, p := range row {
		row[x] = (p + lanes(p.green())*0x1_0001) & full
	}
	return row
}

// crossColor undoes the color transform (3.5.2).
func crossColor(factors tiles) transform {
	return func(row []lanes, y int) []lanes {
		for column, f := range factors.row(y) {
			uncross(row[column<<factors.bits:min(len(row), (column+1)<<factors.bits)], f)
		}
		return row
	}
}

func uncross(tile []lanes, factors uint32) {
	// One product serves red and blue. The bias keeps its halves apart, and comes to nothing in a byte.
	const bias = 0x4000_4000
	fromGreen, redToBlue := int(int8(factors))<<16+int(int8(factors>>8)), int(int8(factors>>16))
	for x, p := range tile {
		p += lanes(int(int8(p.green()))*fromGreen+bias) >> 5 & 0xff_00ff
		tile[x] = (p + lanes(uint8(int(int8(p>>16))*redToBlue>>5))) & full
	}
}

// indexed undoes color indexing (3.5.4), which packs 1<<bits indexes into a pixel's green.
func indexed(differences []uint32, bits, width int) transform {
	var palette [256]lanes
	var sum lanes
	for i, difference := range differences {
		sum = (sum + spread(difference)) & full
		palette[i] = sum
	}
	return func(packed []lanes, _ int) []lanes {
		row, shift, size := packed[:width], uint(bits)%4, 8>>bits
		within, mask := 1<<bits-1, uint8(1<<size-1)
		for x := width - 1; x >= 0; x-- {
			row[x] = palette[row[x>>shift].green()>>(uint(x&within*size)%8)&mask]
		}
		return row
	}
}

// predicted undoes the predictor transform (3.5.1).
func predicted(modes tiles, width int) transform {
	above := make([]lanes, width+1)
	above[0] = black
	return func(row []lanes, y int) []lanes {
		row[0] = (row[0] + above[0]) & full
		above[width] = row[0]
		for column, mode := range modes.row(y) {
			if mode = mode >> 8 & 15; y == 0 {
				mode = 1
			}
			from, to := max(1, column<<modes.bits), min(width, (column+1)<<modes.bits)
			predict(mode, row[from-1], row[from:to], above[from-1:to+1])
		}
		copy(above, row)
		return row
	}
}

// predict adds each pixel's prediction. The row above starts a pixel earlier.
func predict(mode uint32, left lanes, row, above []lanes) {
	corners, tops, rights := above[:len(row)], above[1:][:len(row)], above[2:][:len(row)]
	// This is inlined with each formula, which makes a loop for each mode.
	each := func(formula func(x int) lanes) {
		for x, residual := range row {
			left = (residual + formula(x)) & full
			row[x] = left
		}
	}
	switch mode {
	case 1:
		each(func(int) lanes { return left })
	case 2:
		each(func(x int) lanes { return tops[x] })
	case 3:
		each(func(x int) lanes { return rights[x] })
	case 4:
		each(func(x int) lanes { return corners[x] })
	case 5:
		each(func(x int) lanes { return mean(mean(left, rights[x]), tops[x]) })
	case 6:
		each(func(x int) lanes { return mean(left, corners[x]) })
	case 7:
		each(func(x int) lanes { return mean(left, tops[x]) })
	case 8:
		each(func(x int) lanes { return mean(corners[x], tops[x]) })
	case 9:
		each(func(x int) lanes { return mean(tops[x], rights[x]) })
	case 10:
		each(func(x int) lanes { return mean(mean(left, corners[x]), mean(tops[x], rights[x])) })
	case 11:
		each(func(x int) lanes {
			leftIsNearer := lanes(int64(manhattan(tops[x], corners[x])-manhattan(left, corners[x])) >> 63)
			return tops[x] ^ (tops[x]^left)&leftIsNearer
		})
	case 12:
		each(func(x int) lanes { return clamp(tops[x] + 256*ones - corners[x] + left) })
	case 13:
		each(func(x int) lanes {
			middle := mean(left, tops[x])
			slope := middle + 256*ones - corners[x]
			// Halving rounds toward zero.
			return clamp(middle + 128*ones + mean(slope, ^slope>>8&ones))
		})
	default:
		each(func(int) lanes { return black })
	}
}
