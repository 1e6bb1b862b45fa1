package vips

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/huedex/huedex/internal/testing/testenv"
	"github.com/huedex/huedex/picture"
)

func installed(t *testing.T) *Codec {
	t.Helper()
	codec, err := New()
	if err != nil {
		testenv.Unavailable(t, err.Error())
	}
	return codec
}

// quartersAs has vips write a picture whose top left is #c83228.
func quartersAs(t *testing.T, extension, options string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a"+extension)
	if output, err := exec.Command("vips", "copy", "../testdata/quarters.png", path+options).
		CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func svg(body string) []byte {
	return []byte(`<svg xmlns="http://www.w3.org/2000/svg" width="96" height="64">` + body + `</svg>`)
}

func TestReadsWhatTheDecoderCannot(t *testing.T) {
	plain := new(picture.Decoder)
	withVips := plain.WithFallback(installed(t))
	for _, c := range []struct {
		format string
		data   []byte
	}{
		{"jxl", quartersAs(t, ".jxl", "[lossless]")},
		{"pnm", quartersAs(t, ".ppm", "")},
		{"tiff", quartersAs(t, ".tif", "[bigtiff]")},
		{"tiff", quartersAs(t, ".tif", "[compression=zstd]")},
		{"svg", svg(`<rect width="48" height="64" fill="#c83228"/>`)},
	} {
		_, _, err := plain.Decode(t.Context(), c.data, 10)
		if unsupported, ok := errors.AsType[*picture.UnsupportedError](err); !ok || !unsupported.TryVips {
			t.Errorf("%s without vips: %v", c.format, err)
		}
		p, info, err := withVips.Decode(t.Context(), c.data, 10)
		if err != nil {
			t.Fatalf("%s: %v", c.format, err)
		}
		if info.Format != c.format || info.Width != 96 || p.Width != 10 || p.Height != 7 ||
			p.Color(0).Hex() != "#c83228" {
			t.Errorf("%s: %d×%d and %s, from %+v", c.format, p.Width, p.Height, p.Color(0).Hex(), info)
		}
	}
}

func TestSVGLoadsNoOtherFile(t *testing.T) {
	other, _ := filepath.Abs("../testdata/quarters.png")
	data := svg(`<image width="96" height="64" href="file://` + filepath.ToSlash(other) + `"/>`)
	p, _, err := new(picture.Decoder).WithFallback(installed(t)).Decode(t.Context(), data, 10)
	if err != nil || p.Alpha(0) != 0 {
		t.Errorf("the other file shows, or %v", err)
	}
}

func TestLimitsAndDamage(t *testing.T) {
	codec := installed(t)
	data := quartersAs(t, ".jxl", "")
	for want, d := range map[string]*picture.Decoder{
		"over the limit of 100 pixels":       {MaxPixels: 100},
		"over the limit of 64 MiB of memory": {MaxMemory: 64 << 20},
		"over the limit of 1 seconds":        {TimeLimit: time.Millisecond},
	} {
		if _, _, err := d.WithFallback(codec).Decode(t.Context(), data, 10); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	_, _, err := new(picture.Decoder).WithFallback(codec).Decode(t.Context(), data[:20], 10)
	if _, ok := errors.AsType[*picture.DamagedError](err); !ok {
		t.Errorf("cut short: %v", err)
	}
	if runtime.GOOS == "linux" {
		// This holds 400 MB at once.
		_, err := run(t.Context(), "ppm", nil, baseMemory, codec.vips, "black", "a.png[interlace]", "20000", "20000")
		if _, ok := errors.AsType[*picture.LimitError](err); !ok {
			t.Errorf("past the memory limit: %v", err)
		}
	}
}
