package jpeg

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/huedex/huedex/internal/testing/testenv"
	"github.com/huedex/huedex/picture/internal/format"
	"github.com/huedex/huedex/picture/internal/shrink"
)

type result struct {
	width, height int
	planes        [][]uint8
	alpha         []uint8
}

func newResult(width, height, side, planes int) result {
	if long := max(width, height); side > 0 && long > side {
		width, height = max(1, (width*side+long/2)/long), max(1, (height*side+long/2)/long)
	}
	r := result{width: width, height: height}
	for range planes {
		r.planes = append(r.planes, make([]uint8, width*height))
	}
	return r
}

func (r result) equal(other result) bool {
	return bytes.Equal(bytes.Join(r.planes, nil), bytes.Join(other.planes, nil)) && bytes.Equal(r.alpha, other.alpha)
}

func decode(data []byte, side int) (r result, err error) {
	f, err := Open(data)
	if err != nil {
		return r, err
	}
	p, err := f.Decode(context.Background(), side)
	planes := [][]uint8{p.R, p.G, p.B, p.Black}[:max(3, len(f.components))]
	return result{p.Width, p.Height, planes, p.A}, err
}

func mustDecode(tb testing.TB, data []byte, side int) result {
	tb.Helper()
	r, err := decode(data, side)
	if err != nil {
		tb.Fatal(err)
	}
	return r
}

func read(tb testing.TB, path string) []byte {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func glob(tb testing.TB, pattern string) []string {
	tb.Helper()
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		tb.Fatalf("nothing matches %s", pattern)
	}
	return paths
}

// reference decodes in full with the standard library, converts each pixel, and then averages.
func reference(tb testing.TB, data []byte, side int) result {
	tb.Helper()
	img, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		tb.Fatal(err)
	}
	width, height := img.Bounds().Dx(), img.Bounds().Dy()
	full := newResult(width, height, 0, 4)
	inks, isCMYK := img.(*image.CMYK)
	for i := range width * height {
		var c color.CMYK
		if isCMYK {
			c = inks.CMYKAt(i%width, i/width)
		} else {
			rgb := img.(image.RGBA64Image).RGBA64At(i%width, i/width)
			c = color.CMYK{C: uint8(rgb.R >> 8), M: uint8(rgb.G >> 8), Y: uint8(rgb.B >> 8)}
		}
		full.planes[0][i], full.planes[1][i], full.planes[2][i], full.planes[3][i] = c.C, c.M, c.Y, c.K
	}
	r := newResult(width, height, side, 4)
	var reducer shrink.Reducer
	reducer.Reset(shrink.Whole(width, height), r.width, r.height)
	for n, plane := range full.planes {
		for y := range r.height {
			shrink.Store(r.planes[n], y, reducer.Plane(nil, y, func(y int) []uint8 { return plane[y*width:] }))
		}
	}
	return r
}

// checkError bounds, in levels of 255, the mean absolute error and the error of each plane's mean.
func checkError(t *testing.T, name string, got, want result, maxError, maxBias float64) (meanError float64) {
	t.Helper()
	if got.alpha != nil {
		t.Errorf("%s lacks parts", name)
	}
	for n, plane := range got.planes {
		var bias float64
		for i, sample := range plane {
			difference := (float64(sample) - float64(want.planes[n][i])) / float64(len(plane))
			bias, meanError = bias+difference, meanError+math.Abs(difference)/float64(len(got.planes))
		}
		if math.Abs(bias) > maxBias {
			t.Errorf("%s at %d×%d: the mean of plane %d is off by %.2f", name, got.width, got.height, n, bias)
		}
	}
	if meanError > maxError {
		t.Errorf("%s at %d×%d: the mean error is %.2f", name, got.width, got.height, meanError)
	}
	return meanError
}

// sides give the test pictures every block size, in luma and in chroma.
var sides = []int{0, 100, 60, 30, 16, 8, 1}

func TestAgreesWithFullDecoding(t *testing.T) {
	for _, name := range []string{"420", "422", "411", "rgb", "gray", "ycck"} {
		data := read(t, "testdata/"+name+".jpg")
		checkError(t, name, mustDecode(t, data, 0), reference(t, data, 0), 0.4, 0.3)
		for _, side := range sides {
			checkError(t, name, mustDecode(t, data, side), reference(t, data, side), 4, 2.01)
		}
	}
}

func TestRecodingChangesNothing(t *testing.T) {
	for _, path := range glob(t, "testdata/*-*.jpg") {
		original, _, _ := strings.Cut(path, "-")
		for _, side := range sides {
			if !mustDecode(t, read(t, path), side).equal(mustDecode(t, read(t, original+".jpg"), side)) {
				t.Errorf("%s differs from its original at side %d", path, side)
			}
		}
	}
}

// decodeWalking decodes with the walker wherever it can work, or else nowhere.
func decodeWalking(data []byte, side int, walk bool) (result, error) {
	defer func(size, scan, span int) { maxWalkedSize, minWalkedScan, minWalkedSpan = size, scan, span }(
		maxWalkedSize,
		minWalkedScan,
		minWalkedSpan,
	)
	maxWalkedSize, minWalkedScan, minWalkedSpan = 0, 0, 1
	if walk {
		maxWalkedSize = 8
	}
	return decode(data, side)
}

func checkWalking(t *testing.T, name string, data []byte, side int) {
	t.Helper()
	walked, err := decodeWalking(data, side, true)
	plain, plainErr := decodeWalking(data, side, false)
	if !errors.Is(err, plainErr) || !walked.equal(plain) {
		t.Errorf("%s at side %d: walking changes the result (errors: %v, %v)", name, side, err, plainErr)
	}
}

func TestWalkingChangesNothing(t *testing.T) {
	for _, path := range glob(t, "testdata/*.jpg") {
		for _, side := range sides {
			checkWalking(t, path, read(t, path), side)
		}
	}
}

func TestWalkingChangesNoPhoto(t *testing.T) {
	for _, path := range glob(t, testenv.Data(t, "camera", "*.JPG")) {
		checkWalking(t, path, read(t, path), 128)
	}
}

func TestErrorOnPhotos(t *testing.T) {
	for _, set := range []struct {
		pattern           string
		maxMean, maxWorst float64
	}{
		// Full decoding is slow, so these are samples: 4:2:0 and 4:2:2, with and without restarts.
		{"camera/[HOP]*.JPG", 0.8, 1},
		{"wang/*0.jpg", 1.7, 4},
	} {
		var mean, worst float64
		paths := glob(t, testenv.Data(t, set.pattern))
		for _, path := range paths {
			data := read(t, path)
			e := checkError(t, path, mustDecode(t, data, 128), reference(t, data, 128), set.maxWorst, 1)
			mean, worst = mean+e/float64(len(paths)), max(worst, e)
		}
		if t.Logf("%s: mean error %.2f, in the worst picture %.2f", set.pattern, mean, worst); mean > set.maxMean {
			t.Fail()
		}
	}
}

func TestConformanceSuite(t *testing.T) {
	suite := testenv.Data(t, "formats", "jpegsuite")
	for _, path := range glob(t, filepath.Join(suite, "*", "*.jpg")) {
		data, name := read(t, path), strings.TrimPrefix(path, suite)
		got, err := decode(data, 0)
		var refusal error
		for part, kind := range map[string]format.Unsupported{
			"arithmetic": "arithmetic JPEG", "lossless": "lossless JPEG", "x12_": "12-bit JPEG",
		} {
			if strings.Contains(name, part) {
				refusal = kind
			}
		}
		if !errors.Is(err, refusal) {
			t.Errorf("%s: the error is %v, want %v", name, err, refusal)
		}
		if err != nil {
			continue
		}
		// The standard library refuses some of these, so a file of the same picture stands in.
		standIn, maxError := strings.Replace(path, "_dnl", "_grayscale", 1), 0.5
		if strings.Contains(name, "_2x1_1x2") {
			standIn, maxError = strings.Replace(path, "_2x1_1x2", "_1x1_1x1", 1), 12
		}
		checkError(t, name, got, reference(t, read(t, standIn), 0), maxError, 2*maxError)
	}
}

func BenchmarkDecode(b *testing.B) {
	patterns := map[string]string{
		"camera": testenv.Data(b, "camera", "*.JPG"),
		"wang":   testenv.Data(b, "wang", "*0.jpg"),
	}
	for name, pattern := range patterns {
		b.Run(name, func(b *testing.B) {
			var files [][]byte
			for _, path := range glob(b, pattern) {
				files = append(files, read(b, path))
			}
			b.SetBytes(int64(len(bytes.Join(files, nil))))
			for b.Loop() {
				for _, data := range files {
					mustDecode(b, data, 128)
				}
			}
			b.ReportMetric(b.Elapsed().Seconds()*1e3/float64(b.N*len(files)), "ms/picture")
		})
	}
}
