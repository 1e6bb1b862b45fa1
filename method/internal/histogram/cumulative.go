package histogram

import (
	"encoding/binary"
	"slices"

	"github.com/huedex/huedex/method/internal/vector"
)

// Cumulative appends a descriptor's cumulative histogram to dst, in the same form.
func (b Bins) Cumulative(dst, descriptor []byte) []byte {
	dst = append(dst, descriptor...)
	if words := dst[len(dst)-len(descriptor):]; b.S == 4 && b.V == 4 {
		accumulate4x4(words)
	} else {
		b.accumulate(words)
	}
	return dst
}

// accumulate makes each bin the sum of all that are no higher in hue, saturation and value.
func (b Bins) accumulate(words []byte) {
	stride := 1
	for _, length := range [...]int{b.V, b.S, b.H} {
		for run := range slices.Chunk(words, stride*length*vector.WordSize) {
			for i := stride; i < stride*length; i++ {
				vector.PutWord(run, i, vector.Word(run, i)+vector.Word(run, i-stride))
			}
		}
		stride *= length
	}
}

// accumulate4x4 is accumulate for four words at a time. No sum passes [Whole], so none carries.
func accumulate4x4(words []byte) {
	const runningSums = 0x0001000100010001
	var sums [4]uint64
	for ; len(words) >= 32; words = words[32:] {
		var ofHue uint64
		for s := range sums {
			ofHue += binary.LittleEndian.Uint64(words[8*s:]) * runningSums
			sums[s] += ofHue
			binary.LittleEndian.PutUint64(words[8*s:], sums[s])
		}
	}
}
