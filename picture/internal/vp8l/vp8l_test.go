package vp8l

import (
	"bytes"
	"image"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	reference "golang.org/x/image/vp8l"

	"github.com/huedex/huedex/internal/testing/testenv"
)

// chunks returns what follows the first VP8L tag in each file that matches a pattern.
func chunks(tb testing.TB, pattern string) map[string][]byte {
	tb.Helper()
	paths, _ := filepath.Glob(pattern)
	found := map[string][]byte{}
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		if _, chunk, lossless := bytes.Cut(data, []byte("VP8L")); lossless {
			found[filepath.Base(path)] = chunk[4:]
		}
	}
	if len(found) == 0 {
		tb.Fatalf("no lossless file matches %s", pattern)
	}
	return found
}

func decode(chunk []byte) ([]uint8, error) {
	width, height, stream, err := Header(chunk)
	if err != nil {
		return nil, err
	}
	p, err := Decode(stream, width, height)
	if err != nil {
		return nil, err
	}
	pix := make([]uint8, 4*width*height)
	for y := range height {
		p.Row(pix[4*width*y:], y)
	}
	return pix, nil
}

func checkAgainstReference(t *testing.T, pattern string) {
	for name, chunk := range chunks(t, pattern) {
		want, err := reference.Decode(bytes.NewReader(chunk))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got, err := decode(chunk); !bytes.Equal(got, want.(*image.NRGBA).Pix) {
			t.Errorf("%s differs; error %v", name, err)
		}
	}
}

func TestEqualsReference(t *testing.T) { checkAgainstReference(t, "testdata/*.webp") }

func TestEqualsReferenceOnConformanceFiles(t *testing.T) {
	checkAgainstReference(t, testenv.Data(t, "formats", "*", "*.webp"))
}

func TestClampingPredictorsFollowTheirFormulas(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 649))
	for range 10000 {
		left, top, corner := spread(random.Uint32()), spread(random.Uint32()), spread(random.Uint32())
		row := []lanes{0, 0}
		predict(12, left, row[:1], []lanes{corner, top, 0})
		predict(13, left, row[1:], []lanes{corner, top, 0})
		for shift := 0; shift < 64; shift += 16 {
			at := func(p lanes) int { return int(uint16(p >> shift)) }
			middle := (at(left) + at(top)) / 2
			for i, want := range [...]int{at(left) + at(top) - at(corner), middle + (middle-at(corner))/2} {
				if at(row[i]) != min(max(want, 0), 255) {
					t.Fatalf("mode %d of %x, %x and %x is %x", 12+i, left, top, corner, row[i])
				}
			}
		}
	}
}

func TestCutStreamIsAnError(t *testing.T) {
	chunk := chunks(t, "testdata/photo.webp")["photo.webp"]
	for size := 0; size < len(chunk)-2; size += 29 {
		if _, err := decode(chunk[:size]); err == nil {
			t.Fatalf("cut to %d bytes: no error", size)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, chunk := range chunks(f, "testdata/*.webp") {
		f.Add(chunk)
	}
	f.Fuzz(func(t *testing.T, chunk []byte) {
		if width, height, _, _ := Header(chunk); width*height > 1<<16 {
			return
		}
		if got, err := decode(chunk); err == nil && len(got) == 0 {
			t.Fatal("no pixels and no error")
		}
	})
}
