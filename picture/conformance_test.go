package picture_test

import (
	"bytes"
	"errors"
	"image/png"
	"io/fs"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/huedex/huedex/internal/testing/testenv"
	"github.com/huedex/huedex/picture"
)

func conformance(tb testing.TB, pattern string) []string {
	tb.Helper()
	paths, _ := filepath.Glob(testenv.Data(tb, "formats", pattern))
	if len(paths) == 0 {
		tb.Fatalf("no file matches %s", pattern)
	}
	return paths
}

func reduced(t *testing.T, path string) *picture.Picture {
	t.Helper()
	p, _ := decode(t, load(t, path), picture.WorkingSide)
	return p
}

func TestEveryConformanceFileIsRead(t *testing.T) {
	exceptions := regexp.MustCompile(`arithmetic|lossless_huffman|x12_`)
	root := testenv.Data(t, "formats")
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if !picture.ClaimsPicture(path) {
			return err
		}
		name := path[len(root):]
		_, _, err = decoder.DecodeFile(t.Context(), path, picture.WorkingSide)
		unsupported, named := errors.AsType[*picture.UnsupportedError](err)
		if err != nil && (!named || !unsupported.NeedsCodec && !exceptions.MatchString(name)) {
			t.Errorf("%s: %v", name, err)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestTwinsAgree(t *testing.T) {
	for _, c := range []struct {
		folder, original, twins string
		tolerance               float64
	}{
		{"golang-image", "video-001.png", "video-001.[bt]*", 0},
		{"golang-image", "video-001.png", "video-001-[1stu]*.tiff", 0.5},
		{"golang-image", "video-001.png", "video-001.lossy.webp", 4},
		{"golang-image", "video-001-gray.tiff", "video-001-gray-16bit.tiff", 0.5},
		{"golang-image", "bw-gopher.png", "bw-*.tiff", 0},
		{"golang-image", "blue-purple-pink.png", "blue-purple-pink.lzw*", 0},
		{"golang-image", "blue-purple-pink-large.png", "blue-purple-pink-large.*.webp", 1.5},
		{"golang-image", "yellow_rose.png", "yellow_rose.*[sa].webp", 1.5},
		{"golang-image", "yellow_rose-small-v5.png", "yellow_rose-small-v5.bmp", 0},
		{"golang-image", "bmp_4bpp.png", "bmp_4bpp.bmp", 0},
		{"golang-image", "colormap.png", "colormap.bmp", 0},
		{"golang-image", "tux.png", "tux.*.webp", 0},
		{"webp-image-rs", "2_webp_ll.webp", "2_webp_a.webp", 1.5},
		{"exif-orientation", "Landscape_1.jpg", "Landscape_[2-8].jpg", 1},
		{"avif-link-u", "fox.jpg", "fox.*4[24][04].avif", 1},
		{"avif-link-u", "kimono.jpg", "kimono.[mr]*.avif", 1.5},
		{"avif-link-u", "plum-blossom-small.png", "plum*.avif", 1.5},
		{"prism-icc", "pizza-rgb8-srgb.png", "pizza-rgb8-*", 1.5},
		{"wide-gamut", "P3-sRGB-color-bars.png", "P3*.jpg", 2},
		{"wide-gamut", "rgb-to-gbr-test.png", "rgb*.jpg", 2},
	} {
		// Decoding at full size keeps the error of reduced JPEG decoding out of this.
		exact := func(path string) *picture.Picture {
			p, _ := decode(t, load(t, path), 0)
			return p.Reduce(picture.WorkingSide)
		}
		want := exact(testenv.Data(t, "formats", c.folder, c.original))
		for _, path := range conformance(t, filepath.Join(c.folder, c.twins)) {
			if d := difference(exact(path), want); d > c.tolerance {
				t.Errorf("%s is %.2f levels from %s", filepath.Base(path), d, c.original)
			}
		}
	}
}

func TestMeanColorAgreesAcrossProfiles(t *testing.T) {
	want := meanColor(reduced(t, conformance(t, "prism-icc/pizza-rgb8-srgb.png")[0]))
	for _, path := range conformance(t, "prism-icc/pizza-*") {
		t.Run(filepath.Base(path), func(t *testing.T) { checkMean(t, reduced(t, path), want, 2) })
	}
}

func TestProfileThatSwapsChannels(t *testing.T) {
	for _, path := range slices.Concat(conformance(t, "wide-gamut/rgb-to-gbr*"),
		conformance(t, "avif-link-u/red-at-12*")) {
		p := reduced(t, path)
		if top := p.Color(p.Height/10*p.Width + p.Width/2); top.R < 240 || top.G > 40 || top.B > 140 {
			t.Errorf("%s has %s at 12 o'clock", filepath.Base(path), top.Hex())
		}
	}
}

func TestPNGSuiteEqualsTheStandardLibrary(t *testing.T) {
	for _, path := range conformance(t, "pngsuite/*.png") {
		data := load(t, path)
		img, err := png.Decode(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		// Package png ignores these chunks, as we do once their checksums are wrong.
		for _, kind := range []string{"gAMA", "eXIf"} {
			data = bytes.ReplaceAll(data, []byte(kind), []byte(strings.ToLower(kind)))
		}
		tolerance := 0.0
		if strings.HasSuffix(path, "16.png") {
			tolerance = 1
		}
		if got, _ := decode(t, data, 0); difference(got, picture.FromImage(img, 0)) > tolerance {
			t.Errorf("%s is %.2f levels off", filepath.Base(path), difference(got, picture.FromImage(img, 0)))
		}
	}
}

func TestHEICThumbnailShowsThePhoto(t *testing.T) {
	data := load(t, conformance(t, "exif-samples/iphone_13_pro_max.HEIC")[0])
	fromThumbnail, info := decode(t, data, picture.WorkingSide)
	want := picture.Info{Format: "heic", Width: 3024, Height: 4032, Taken: info.Taken}
	if !sameBasics(info, want) || info.Taken.Format(time.DateOnly) != "2022-02-16" {
		t.Errorf("got %+v", info)
	}
	large, _ := decode(t, data, 512)
	checkMean(t, fromThumbnail, meanColor(large), 1.5)
	// The phone's thumbnail is softer than an area average.
	if d := difference(fromThumbnail, large.Reduce(picture.WorkingSide)); large.Height != 512 || d > 8 {
		t.Errorf("%.2f levels from the photo, which is %d high", d, large.Height)
	}
}

func BenchmarkDecodeFile(b *testing.B) {
	for _, name := range []string{
		"exif-samples/iphone_13_pro_max.HEIC", "exif-samples/Canon_40D.jpg", "avif-link-u/kimono.avif",
		"prism-icc/pizza-rgb8-srgb.png", "prism-icc/pizza-rgb8-displayp3-vp8x.webp", "prism-icc/pizza-cmyk8-usswop.jpg",
		"golang-image/yellow_rose.lossless.webp", "golang-image/blue-purple-pink.lzwcompressed.tiff",
	} {
		b.Run(filepath.Base(name), func(b *testing.B) {
			path := conformance(b, name)[0]
			decode(b, load(b, path), picture.WorkingSide)
			b.ReportAllocs()
			for b.Loop() {
				if _, _, err := decoder.DecodeFile(b.Context(), path, picture.WorkingSide); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// The photo has 42 tiles, and those at two of its sides are cut.
func TestHEICGridEqualsLibheifs(t *testing.T) {
	path := conformance(t, "exif-samples/IMG_5195.HEIC")[0]
	converted := filepath.Join(t.TempDir(), "photo.tif")
	if err := exec.CommandContext(t.Context(), "vips", "copy", path, converted).Run(); err != nil {
		testenv.Unavailable(t, "no vips that reads HEIC")
	}
	for _, side := range []int{picture.WorkingSide, 960} {
		got, _ := decode(t, load(t, path), side)
		want, _ := decode(t, load(t, converted), side)
		if d := difference(got, want); d > 0.5 {
			t.Errorf("at %d px it is %.2f levels off", side, d)
		}
	}
}

// BenchmarkLargeHEIC decodes a photo of 12 MP as the page's largest view does.
func BenchmarkLargeHEIC(b *testing.B) {
	data := load(b, conformance(b, "exif-samples/iphone_13_pro_max.HEIC")[0])
	for b.Loop() {
		decode(b, data, 1920)
	}
}
