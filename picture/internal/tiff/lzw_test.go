package tiff

import (
	"bytes"
	"io"
	"math/rand/v2"
	"testing"

	"golang.org/x/image/tiff/lzw"
)

// codes packs random valid codes, enough to fill the table a few times.
func codes(random *rand.Rand) (packed []byte) {
	bits := 0
	put := func(code, width int) {
		for i := width - 1; i >= 0; i-- {
			if bits%8 == 0 {
				packed = append(packed, 0)
			}
			packed[bits/8] |= byte(code>>i&1) << (7 - bits%8)
			bits++
		}
	}
	width := 9
	for range 3 {
		put(clearCode, width)
		width = 9
		for next := firstCode; next < maxCodes-2; next++ {
			code := random.IntN(256)
			if next > firstCode && random.IntN(4) > 0 {
				code = max(firstCode, next-1-random.IntN(8))
			}
			if put(code, width); next+1 == 1<<width {
				width++
			}
		}
	}
	put(endCode, width)
	return packed
}

func FuzzLZWEqualsXImage(f *testing.F) {
	f.Add(codes(rand.New(rand.NewPCG(1, 2))))
	f.Add([]byte{0x80, 0x01, 0xe0, 0x50, 0x10})
	var r lzwReader
	f.Fuzz(func(t *testing.T, packed []byte) {
		r.Reset(packed, maxRun)
		got, err := io.ReadAll(&r)
		want, _ := io.ReadAll(lzw.NewReader(bytes.NewReader(packed), lzw.MSB, 8))
		// After a fault, each may have held back some of its output.
		if n := min(len(got), len(want)); !bytes.Equal(got[:n], want[:n]) || err == nil && len(got) < len(want) {
			t.Fatalf("%d bytes and %v, want %d others", len(got), err, len(want))
		}
	})
}
