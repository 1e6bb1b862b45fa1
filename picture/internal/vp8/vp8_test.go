package vp8

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	reference "golang.org/x/image/vp8"

	"github.com/huedex/huedex/internal/testing/testenv"
	"github.com/huedex/huedex/picture/internal/vp8/kernel"
)

// frames returns the frames of the simple lossy files that match a pattern.
func frames(tb testing.TB, pattern string) map[string][]byte {
	tb.Helper()
	paths, _ := filepath.Glob(pattern)
	found := map[string][]byte{}
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		if _, chunk, lossy := bytes.Cut(data, []byte("VP8 ")); lossy {
			found[filepath.Base(path)] = chunk[4:][:binary.LittleEndian.Uint32(chunk)]
		}
	}
	if len(found) == 0 {
		tb.Fatalf("no lossy file matches %s", pattern)
	}
	return found
}

func decodeReference(frame []byte) (*image.YCbCr, error) {
	d := reference.NewDecoder()
	d.Init(bytes.NewReader(frame), len(frame))
	if _, err := d.DecodeFrameHeader(); err != nil {
		return nil, err
	}
	return d.DecodeFrame()
}

// checkRows reads luma keep rows ahead of chroma.
func checkRows(t *testing.T, d *Decoder, keep int, want *image.YCbCr) {
	t.Helper()
	width, height := want.Rect.Dx(), want.Rect.Dy()
	for y := range height {
		d.Row(0, min(y+keep, height-1))
		for plane, samples := range [...][]uint8{
			want.Y[y*want.YStride:][:width], want.Cb[y/2*want.CStride:][:(width+1)/2],
			want.Cr[y/2*want.CStride:][:(width+1)/2],
		} {
			if got := d.Row(plane, y>>min(plane, 1)); !bytes.HasPrefix(got, samples) || d.Err() != nil {
				t.Fatalf("plane %d differs in row %d; error %v", plane, y, d.Err())
			}
		}
	}
}

func checkAgainstReference(t *testing.T, pattern string) {
	var d Decoder
	for name, frame := range frames(t, pattern) {
		t.Run(name, func(t *testing.T) {
			want, err := decodeReference(frame)
			if err := errors.Join(err, d.Reset(frame, Whole)); err != nil {
				t.Fatal(err)
			}
			checkRows(t, &d, Whole, want)
		})
	}
}

func TestEqualsReference(t *testing.T) { checkAgainstReference(t, "testdata/*.webp") }

func TestEqualsReferenceOnConformanceFiles(t *testing.T) {
	checkAgainstReference(t, testenv.Data(t, "formats", "*", "*.webp"))
}

func TestRingHoldsWhatItPromises(t *testing.T) {
	frame := frames(t, "testdata/fine.webp")["fine.webp"] // Its filter level is 0.
	want, err := decodeReference(frame)
	for _, keep := range []int{0, 1, 15, 16, 31, 47, 200} {
		var d Decoder
		if err := errors.Join(err, d.Reset(frame, keep)); err != nil {
			t.Fatal(err)
		}
		checkRows(t, &d, keep, want)
	}
}

func TestPartitionsAreSplit(t *testing.T) {
	var h header
	data := []byte("\x01\x00\x00\x00\x00\x00\x02\x00\x00abcde")
	if err := h.splitTokens(data, 4); err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"a", "", "bc", "de"} {
		if !reflect.DeepEqual(h.tokens[i], kernel.NewVP8Bools([]byte(want))) {
			t.Errorf("partition %d is %v, want %q", i, h.tokens[i], want)
		}
	}
	if h.splitTokens(data[:11], 4) == nil {
		t.Error("sizes past the end were accepted")
	}
}

func TestCutFrameIsAnError(t *testing.T) {
	frame := frames(t, "testdata/normal.webp")["normal.webp"]
	for size := 0; size < len(frame)-8; size += 37 {
		if err := new(Decoder).Reset(frame[:size], Whole); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Fatalf("cut to %d bytes: %v", size, err)
		}
	}
}

func FuzzDecoder(f *testing.F) {
	for _, frame := range frames(f, "testdata/*.webp") {
		f.Add(frame, false)
		f.Add(frame, true)
	}
	var d Decoder
	f.Fuzz(func(t *testing.T, frame []byte, whole bool) {
		width, height, _ := Size(frame)
		keep := 0
		if whole {
			keep = Whole
		}
		if width*height > 1<<18 || d.Reset(frame, keep) != nil {
			return
		}
		if len(d.Row(0, height-1)) < width || len(d.Row(2, (height-1)/2)) < (width+1)/2 {
			t.Fatal("a row is short")
		}
	})
}
