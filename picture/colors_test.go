package picture_test

import (
	"bytes"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/huedex/huedex/picture"
)

func checkLikeQuarters(t *testing.T, data []byte, tolerance float64) {
	t.Helper()
	want, _ := decode(t, sample(t, "quarters.png"), 12)
	if got, _ := decode(t, data, 12); difference(got, want) > tolerance {
		t.Errorf("%.2f levels from the original", difference(got, want))
	}
}

func TestJPEGInXYB(t *testing.T) { checkLikeQuarters(t, sample(t, "xyb.jpg"), 2) }

// Only libtiff names the components R, G and B. Other writers number them, as for YCbCr.
func TestRGBJPEGInTIFFWithNumberedComponents(t *testing.T) {
	data := sample(t, "jpeg.tif")
	numbered := bytes.ReplaceAll(
		data,
		[]byte("R\x11\x00G\x11\x00B\x11\x00"),
		[]byte("\x01\x11\x00\x02\x11\x00\x03\x11\x00"),
	)
	numbered = bytes.ReplaceAll(numbered, []byte("\x03R\x00G\x00B\x00"), []byte("\x03\x01\x00\x02\x00\x03\x00"))
	if bytes.Equal(numbered, data) {
		t.Fatal("the sample has no named components")
	}
	checkLikeQuarters(t, numbered, 1)
}

func TestAVIFColorCodesInTheStream(t *testing.T) {
	replace := func(data []byte, old, with string) []byte { return bytes.ReplaceAll(data, []byte(old), []byte(with)) }
	want, _ := decode(t, pngWith(quarters(t), pngChunk("cICP", []byte{12, 13, 0, 1})), 12)
	still, moving := sample(t, "p3.avif"), replace(sample(t, "p3-moving.avif"), "colr", "free")
	for name, data := range map[string][]byte{
		"in both":        still,
		"no box":         replace(still, "colr", "free"),
		"an open box":    replace(still, "nclx\x00\x0c\x00\x0d", "nclx\x00\x02\x00\x02"),
		"a video header": moving,
		"only a track":   replace(replace(moving, "meta", "free"), "avifavis", "avisavis"),
	} {
		if got, _ := decode(t, data, 12); difference(got, want) > 2 {
			t.Errorf("%s: %.2f levels from Display P3", name, difference(got, want))
		}
	}
}

func TestAVIFOutsideTheStandardIsNamed(t *testing.T) {
	_, _, err := decoder.Decode(t.Context(), sample(t, "draft-level.avif"), 8)
	if _, ok := errors.AsType[*picture.UnsupportedError](err); !ok || !strings.Contains(err.Error(), "libaom 3.6.0") {
		t.Errorf("got %v", err)
	}
}

// An orange whose channels hold light as 1 : 0.4 : 0.1 must keep these shares, however bright it is.
func TestHDRHighlightsKeepTheirHue(t *testing.T) {
	pq := func(light float64) float64 {
		y := math.Pow(light/2, 2610.0/16384)
		return math.Pow((3424.0/4096+2413.0/128*y)/(1+2392.0/128*y), 2523.0/32)
	}
	hlg := func(light float64) float64 {
		if light <= 1.0/12 {
			return math.Sqrt(3 * light)
		}
		return 0.17883277*math.Log(12*light-0.28466892) + 0.55991073
	}
	linear := func(level uint8) float64 { return math.Pow((float64(level)/255+0.055)/1.055, 2.4) }
	for transfer, encode := range map[byte]func(float64) float64{16: pq, 18: hlg} {
		for _, peak := range []float64{0.05, 0.2, 1} {
			stored := func(share float64) uint8 { return uint8(math.Round(255 * encode(share*peak))) }
			img := flat(stored(1), stored(0.4), stored(0.1))
			p, _ := decode(t, pngWith(img, pngChunk("cICP", []byte{1, transfer, 0, 1})), 1)
			green, blue := linear(p.G[0])/linear(p.R[0]), linear(p.B[0])/linear(p.R[0])
			if math.Abs(green-0.4) > 0.025 || math.Abs(blue-0.1) > 0.01 {
				t.Errorf("transfer %d at %v: the shares are 1 : %.2f : %.2f", transfer, peak, green, blue)
			}
		}
	}
}
