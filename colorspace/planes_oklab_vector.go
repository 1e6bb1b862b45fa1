//go:build (amd64 || arm64) && !purego

package colorspace

func okLabInRuns(l, a, b []float32, red, green, blue []uint8) {
	const run = 1024 // pixels that stay in the first cache from pass to pass
	whole := len(l) &^ 7
	for i := 0; i < whole; i += run {
		end := min(i+run, whole)
		okLabOctets(l[i:end], a[i:end], b[i:end], red[i:], green[i:], blue[i:])
	}
	if whole == len(l) {
		return
	}
	// The last pixels take the same path, so that one color gives one value.
	var in [3][8]uint8
	var out [3][8]float32
	for c, plane := range [][]uint8{red, green, blue} {
		copy(in[c][:], plane[whole:])
	}
	okLabOctets(out[0][:], out[1][:], out[2][:], in[0][:], in[1][:], in[2][:])
	for c, plane := range [][]float32{l, a, b} {
		copy(plane[whole:], out[c][:])
	}
}
