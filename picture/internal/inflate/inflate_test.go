package inflate

import (
	"bytes"
	"compress/flate"
	"errors"
	"io"
	"math/bits"
	"math/rand/v2"
	"testing"
	"testing/iotest"
)

// mixed has rare bytes, which get long codes, and repeats of every length and distance.
func mixed(size int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	data := []byte{0}
	for len(data) < size {
		if random.IntN(20) > 0 {
			data = append(data, byte(bits.TrailingZeros32(random.Uint32())*16+random.IntN(16)))
			continue
		}
		distance := 1 + random.IntN(min(len(data), 1<<random.IntN(16)))
		for range random.IntN(1 << random.IntN(10)) {
			data = append(data, data[len(data)-distance])
		}
	}
	return data[:size]
}

func deflate(data []byte, level int) []byte {
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, level)
	_, _ = w.Write(data[:len(data)/2])
	_ = w.Flush()
	_, _ = w.Write(data[len(data)/2:])
	_ = w.Close()
	return packed.Bytes()
}

var levels = []int{flate.HuffmanOnly, flate.NoCompression, flate.BestSpeed, flate.DefaultCompression}

func TestRoundTrip(t *testing.T) {
	var r Reader
	for _, size := range []int{0, 1, 30, 5000, 600_000} {
		want := mixed(size)
		for _, level := range levels {
			r.Reset(iotest.HalfReader(bytes.NewReader(deflate(want, level))))
			if got, err := io.ReadAll(&r); err != nil || !bytes.Equal(got, want) {
				t.Errorf("%d bytes at level %d: %d bytes and %v", size, level, len(got), err)
			}
		}
	}
}

func TestCutStreamGivesOnlyTrueBytes(t *testing.T) {
	var r Reader
	want := mixed(1000)
	for _, level := range levels {
		packed := deflate(want, level)
		for size := range packed {
			r.Reset(bytes.NewReader(packed[:size]))
			if got, err := io.ReadAll(&r); !errors.Is(err, io.ErrUnexpectedEOF) || !bytes.HasPrefix(want, got) {
				t.Fatalf("level %d, cut to %d bytes: %v", level, size, err)
			}
		}
	}
}

func FuzzReaderEqualsTheStandardLibrary(f *testing.F) {
	for _, level := range levels {
		f.Add(deflate(mixed(30), level))
		f.Add(deflate(mixed(2000), level))
	}
	var r Reader
	f.Fuzz(func(t *testing.T, packed []byte) {
		r.Reset(bytes.NewReader(packed))
		got, err := io.ReadAll(&r)
		want, wantErr := io.ReadAll(flate.NewReader(bytes.NewReader(packed)))
		if (err == nil) != (wantErr == nil) || err == nil && !bytes.Equal(got, want) {
			t.Fatalf("%d bytes and %v, want %d and %v", len(got), err, len(want), wantErr)
		}
	})
}
