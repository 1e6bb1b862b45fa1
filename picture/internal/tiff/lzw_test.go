package tiff

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"testing"

	"golang.org/x/image/tiff/lzw"

	"github.com/huedex/huedex/internal/testing/testenv"
	"github.com/huedex/huedex/picture/internal/metadata"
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

func BenchmarkLZW(b *testing.B) {
	data, err := os.ReadFile(testenv.Data(b, "formats", "golang-image", "blue-purple-pink.lzwcompressed.tiff"))
	if err != nil {
		b.Fatal(err)
	}
	dir := metadata.First(metadata.InMemory(data))
	strip := dir.File(dir.Int(metadata.StripOffsets, 0), dir.Int(metadata.StripByteCounts, 0))
	b.Run("ours", func(b *testing.B) {
		var r lzwReader
		for b.Loop() {
			r.Reset(strip, maxRun)
			_, _ = io.Copy(io.Discard, &r)
		}
	})
	b.Run("x-image", func(b *testing.B) {
		for b.Loop() {
			_, _ = io.Copy(io.Discard, lzw.NewReader(bytes.NewReader(strip), lzw.MSB, 8))
		}
	})
}
