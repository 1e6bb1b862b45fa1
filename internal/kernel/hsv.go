package kernel

//go:generate go run -C gen ./hsv -out ../hsv_amd64.s -stubs ../hsv_stubs_amd64.go -pkg kernel
//go:generate go run -C gen ./hsvneon -out ../hsv_arm64.s -stubs ../hsv_stubs_arm64.go

// HSV converts planes of sRGB to planes of hue in [0, 2), saturation and value,
// all of one length. Each result is the float32 nearest to the exact ratio.
func HSV(h, s, v []float32, red, green, blue []uint8) {
	n := len(h)
	done := hsv(h, s[:n], v[:n], red[:n], green[:n], blue[:n])
	hsvPlain(h[done:], s[done:], v[done:], red[done:], green[done:], blue[done:])
}

func hsvPlain(h, s, v []float32, red, green, blue []uint8) {
	for i := range h {
		r, g, b := int32(red[i]), int32(green[i]), int32(blue[i])
		high := max(r, g, b)
		chroma := high - min(r, g, b)
		sixths := r - g + 4*chroma
		if high == g {
			sixths = b - r + 2*chroma
		}
		if high == r {
			sixths = g - b + (g-b)>>31&(6*chroma)
		}
		h[i], s[i], v[i] = float32(sixths)/float32(max(3*chroma, 1)), float32(chroma)/float32(max(high, 1)), float32(high)/255
	}
}

// MaxHSVBins is the most bins on one axis for which [HSVBins] is exact.
const MaxHSVBins = 360

// edgeNudge is more than float32 can be off, in bins, and less than the 1/1530
// by which an 8-bit color that is not on an edge misses it.
const edgeNudge = 1.0 / 4096

// HSVBins gives each pixel of the planes from [HSV] its uniform bin, counting by
// hue, then saturation, then value. A color on an edge belongs to the upper bin.
func HSVBins(bins []uint16, h, s, v []float32, hues, saturations, values int) {
	n := len(bins)
	grid := [3]binning{
		{float32(hues) / 2, edgeNudge, int32(hues - 1), int32(saturations * values)},
		{float32(saturations), edgeNudge, int32(saturations - 1), int32(values)},
		{float32(values), edgeNudge, int32(values - 1), 1},
	}
	done := hsvBins(bins, h[:n], s[:n], v[:n], &grid)
	hsvBinsPlain(bins[done:], h[done:], s[done:], v[done:], &grid)
}

// binning is how one channel adds to a bin's number.
type binning struct {
	scale, nudge float32
	last, stride int32
}

func (b *binning) of(x float32) int32 { return min(int32(x*b.scale+b.nudge), b.last) * b.stride }

func hsvBinsPlain(bins []uint16, h, s, v []float32, grid *[3]binning) {
	for i := range bins {
		bins[i] = uint16(grid[0].of(h[i]) + grid[1].of(s[i]) + grid[2].of(v[i]))
	}
}
