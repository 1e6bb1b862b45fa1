package picture_test

import (
	"bytes"
	"compress/zlib"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/image/bmp"

	"github.com/huedex/huedex/picture"
)

func TestSamplesShowTheirOriginal(t *testing.T) {
	for original, tolerances := range map[string]map[string]float64{
		"quarters.png": {
			"interlaced.png": 0, "lossless.webp": 0, "runs.bmp": 0, "lossy.webp": 1.5,
			"lzw16.tif": 0, "reversed.tif": 0, "tiled.tif": 0, "planar.tif": 0, "palette.tif": 0,
			"cmyk.tif": 0.5, "jpeg.tif": 1, "jpeg-cmyk.tif": 1, "jpeg-ycbcr.tif": 2.5,
			"quarters.avif": 1.5, "moving.avif": 1.5, "only-moving.avif": 1.5, "quarters.heic": 3,
			"video-range.heic": 2, "full-chroma.heic": 1, "odd-10-bit.heic": 2.5,
		},
		"dithered.png": {"group3.tif": 0, "group3-reversed.tif": 0, "group4.tif": 0},
		"holed.png":    {"holed.webp": 1.5, "holed.tif": 0, "jpeg-holed.tif": 1, "holed.avif": 1.5, "holed.heic": 2},
	} {
		want, _ := decode(t, load(t, "testdata/"+original), 12)
		for name, tolerance := range tolerances {
			t.Run(name, func(t *testing.T) {
				got, _ := decode(t, sample(t, name), 12)
				if d := difference(got, want); d > tolerance {
					t.Errorf("%.2f levels from the original, want at most %v", d, tolerance)
				}
			})
		}
	}
	for _, name := range []string{"gray.heic", "gray-10-bit.heic"} {
		t.Run(name, func(t *testing.T) {
			p, _ := decode(t, sample(t, name), 12)
			checkMean(t, p, [3]float64{123, 123, 123}, 1)
		})
	}
}

func sample(tb testing.TB, name string) []byte {
	if extension := filepath.Ext(name); extension == ".heic" || extension == ".avif" {
		return load(tb, "heif/testdata/"+name)
	}
	return load(tb, "testdata/"+name)
}

// containers returns, for each format that can hold an EXIF block, the quarters with given fields.
func containers(t *testing.T, fields directory) map[string][]byte {
	img, block := quarters(t), fields.tiff()
	return map[string][]byte{
		"jpeg": jpegWithExif(img, block),
		"png":  pngWith(img, pngChunk("eXIf", block)),
		"webp": webpOf(96, 64, sample(t, "lossless.webp")[12:], riffChunk("EXIF", block)),
		"tiff": tiffWith(img, fields),
	}
}

func TestOrientationAndDate(t *testing.T) {
	const red, green, blue, yellow = "#c83228", "#28a03c", "#2846d2", "#e6dc50"
	topCorners := [...][2]string{
		1: {red, green}, 2: {green, red}, 3: {yellow, blue}, 4: {blue, yellow},
		5: {red, blue}, 6: {blue, red}, 7: {yellow, green}, 8: {green, yellow}, 9: {red, green},
	}
	original, _ := decode(t, sample(t, "quarters.png"), 0)
	nearest := func(p *picture.Picture, i int) string {
		c := p.Color(i).OKLab()
		for _, corner := range []int{0, 95, 63 * 96, 64*96 - 1} {
			if original.Color(corner).OKLab().DeltaE(c) < 0.02 {
				return original.Color(corner).Hex()
			}
		}
		return p.Color(i).Hex()
	}
	for orientation := 1; orientation < len(topCorners); orientation++ {
		for format, data := range containers(t,
			directory{274: orientation, 34665: directory{36867: "2019:02:03 04:05:06\x00"}}) {
			want := picture.Info{
				Format: format,
				Width:  96,
				Height: 64,
				Taken:  time.Date(2019, 2, 3, 4, 5, 6, 0, time.UTC),
			}
			if orientation >= 5 && orientation <= 8 {
				want.Width, want.Height = 64, 96
			}
			p, info := decode(t, data, 24)
			if got := [2]string{
				nearest(p, 0),
				nearest(p, p.Width-1),
			}; got != topCorners[orientation] || !sameBasics(info, want) ||
				4*p.Width != want.Width {
				t.Errorf(
					"%s, orientation %d: corners %v, width %d, %+v; want %v, %+v",
					format,
					orientation,
					got,
					p.Width,
					info,
					topCorners[orientation],
					want,
				)
			}
		}
	}
}

func deflated(data []byte) []byte {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write(data)
	_ = w.Close()
	return packed.Bytes()
}

func TestTrueColors(t *testing.T) {
	// The expected colors follow from the matrices and curves in CSS Color 4.
	stored, gray := flat(180, 100, 60), flat(128, 128, 128)
	asStored, fromAdobe, fromP3 := [3]float64{180, 100, 60}, [3]float64{203, 100, 55}, [3]float64{193, 95, 48}
	iccp := func(profile []byte) []byte { return pngChunk("iCCP", []byte("name\x00\x00"), deflated(profile)) }
	option := func(space int) []byte {
		return directory{34665: directory{40961: space, 40965: directory{1: "R03\x00"}}}.tiff()
	}
	for name, c := range map[string]struct {
		file []byte
		want [3]float64
	}{
		"JPEG with a profile":   {jpegWithProfile(stored, adobeRGBProfile()), fromAdobe},
		"PNG with a profile":    {pngWith(stored, iccp(adobeRGBProfile())), fromAdobe},
		"TIFF with a profile":   {tiffWith(stored, directory{34675: string(adobeRGBProfile())}), fromAdobe},
		"R03":                   {jpegWithExif(stored, option(0xffff)), fromAdobe},
		"R03 left by an editor": {jpegWithExif(stored, option(1)), asStored},
		"cICP before the profile": {pngWith(stored, pngChunk("cICP", []byte{12, 13, 0, 1}),
			iccp(adobeRGBProfile())), fromP3},
		"PQ at 51 cd/m²": {pngWith(flat(113, 113, 113), pngChunk("cICP", []byte{9, 16, 0, 1})),
			[3]float64{137, 137, 137}},
		"HLG at 51 cd/m²":        {pngWith(gray, pngChunk("cICP", []byte{9, 18, 0, 1})), [3]float64{137, 137, 137}},
		"linear gAMA":            {pngWith(gray, pngChunk("gAMA", bigEndian(100_000))), [3]float64{188, 188, 188}},
		"gAMA of 2.2":            {pngWith(flat(9, 9, 9), pngChunk("gAMA", bigEndian(45455))), [3]float64{9, 9, 9}},
		"gray profile":           {pngWith(gray, iccp(iccProfile(1.8))), [3]float64{146, 146, 146}},
		"gray profile on colors": {pngWith(stored, iccp(iccProfile(1.8))), asStored},
		"profile cut short":      {jpegWithProfile(stored, adobeRGBProfile()[:200]), asStored},
		"profile of zeros": {jpegWithProfile(stored,
			iccProfile(2.2, [3]float64{}, [3]float64{}, [3]float64{})), asStored},
		"cHRM of zeros": {pngWith(stored, pngChunk("gAMA", bigEndian(45455)),
			pngChunk("cHRM", bigEndian(1, 0, 0, 0, 0, 0, 0, 0))), asStored},
	} {
		t.Run(name, func(t *testing.T) {
			p, _ := decode(t, c.file, 8)
			checkMean(t, p, c.want, 1.5)
		})
	}
}

func TestDamagedMetadataNeverCostsThePicture(t *testing.T) {
	block := directory{
		274:   1,
		34665: directory{36867: "2019:02:03 04:05:06\x00", 40965: directory{1: "R98\x00"}},
	}.tiff()
	for _, c := range []struct {
		metadata []byte
		wrap     func(image.Image, []byte) []byte
	}{{block, jpegWithExif}, {adobeRGBProfile(), jpegWithProfile}} {
		for i := range c.metadata {
			damaged := slices.Clone(c.metadata)
			damaged[i] ^= 0xff
			for _, metadata := range [][]byte{damaged, c.metadata[:i]} {
				if p, _ := decode(t, c.wrap(flat(1, 2, 3), metadata), 8); p.Pixels() != 64 {
					t.Fatalf("damage at %d leaves %d pixels", i, p.Pixels())
				}
			}
		}
	}
}

func TestFirstFrameOnItsCanvas(t *testing.T) {
	first, place := quarters(t), image.Rect(24, 32, 120, 96)
	canvas := image.NewNRGBA(image.Rect(0, 0, 144, 96))
	draw.Draw(canvas, place, first, image.Point{}, draw.Src)

	palette := color.Palette{first.At(0, 0), first.At(95, 0), first.At(0, 63), first.At(95, 63)}
	frame := image.NewPaletted(place, palette)
	draw.Draw(frame, place, first, image.Point{}, draw.Src)
	var animatedGIF bytes.Buffer
	_ = gif.EncodeAll(&animatedGIF, &gif.GIF{
		Image: []*image.Paletted{frame, image.NewPaletted(canvas.Rect, palette)}, Delay: []int{1, 1},
		Config: image.Config{Width: 144, Height: 96},
	})

	webpFrame := func(name string, x int) []byte {
		return riffChunk("ANMF", threeBytes(x/2, 32/2, 95, 63, 10), []byte{0}, sample(t, name)[12:])
	}

	// The PNG's still picture, which is no frame, is blank.
	const trailer = 12
	still, framePixels := pngWith(image.NewNRGBA(canvas.Rect), pngChunk("acTL", bigEndian(1, 0))), []byte(nil)
	for row := range slices.Chunk(first.(*image.NRGBA).Pix, 4*96) {
		framePixels = append(append(framePixels, 0), row...)
	}
	animatedPNG := slices.Insert(still, len(still)-trailer, slices.Concat(
		pngChunk(
			"fcTL",
			bigEndian(0, 96, 64, 24, 32, 0),
			[]byte{0, 0},
		),
		pngChunk("fdAT", bigEndian(1), deflated(framePixels)),
	)...)

	for name, data := range map[string][]byte{
		"GIF": animatedGIF.Bytes(), "PNG": animatedPNG,
		"lossless WebP": webpOf(144, 96, webpFrame("lossless.webp", 24), webpFrame("lossy.webp", 0)),
		"lossy WebP":    webpOf(144, 96, webpFrame("lossy.webp", 24), webpFrame("lossless.webp", 0)),
	} {
		if p, _ := decode(t, data, 18); difference(p, picture.FromImage(canvas, 18)) > 1 {
			t.Errorf("%s is %.1f levels from its first frame", name, difference(p, picture.FromImage(canvas, 18)))
		}
	}
}

func TestReducedWebPEqualsLibwebpWithoutItsFilter(t *testing.T) {
	data := sample(t, "plasma.webp")
	before := slices.Clone(data)
	got, _ := decode(t, data, 32)
	want, _ := decode(t, sample(t, "plasma-unfiltered.png"), 0)
	if d := difference(got, want); d > 0.75 {
		t.Errorf("%.2f levels apart", d)
	}
	if !bytes.Equal(data, before) {
		t.Error("the caller's bytes changed")
	}
}

func TestCutFilesAreDamaged(t *testing.T) {
	var bitmap bytes.Buffer
	_ = bmp.Encode(&bitmap, quarters(t))
	files := map[string][]byte{"quarters.bmp": bitmap.Bytes()}
	for _, name := range []string{
		"quarters.png", "interlaced.png", "lossy.webp", "lossless.webp", "tiled.tif", "quarters.avif", "holed.heic",
	} {
		files[name] = sample(t, name)
	}
	for name, data := range files {
		t.Run(name, func(t *testing.T) {
			decode(t, data, 0)
			for _, size := range []int{36, len(data) / 2} {
				_, _, err := decoder.Decode(t.Context(), data[:size], 0)
				if _, ok := errors.AsType[*picture.DamagedError](err); !ok || !picture.IsFault(err) {
					t.Errorf("cut to %d bytes: %v", size, err)
				}
			}
		})
	}
}

func TestPNGPixelsAreChecked(t *testing.T) {
	data := pngWith(quarters(t))
	data[len(data)-13] ^= 1
	if _, _, err := decoder.Decode(t.Context(), data, 0); err == nil || err.Error() != "damaged PNG: wrong checksum" {
		t.Errorf("got %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.*")
	for _, path := range paths {
		f.Add(load(f, path))
	}
	f.Add(
		tiffWith(
			flat(1, 2, 3),
			directory{274: 6, 34675: string(adobeRGBProfile()), 34665: directory{36867: "2019:02:03 04:05:06"}},
		),
	)
	for _, data := range rareBMPs {
		f.Add(data)
	}
	f.Fuzz(decodeWithoutPanic)
}

var fuzzDecoder = &picture.Decoder{MaxPixels: 1 << 18}

func decodeWithoutPanic(t *testing.T, data []byte) {
	p, info, err := fuzzDecoder.Decode(t.Context(), data, 16)
	if width, height := picture.Fit(
		info.Width,
		info.Height,
		16,
	); err == nil &&
		(p.Width != width || p.Height != height) {
		t.Fatalf("%d×%d from %+v", p.Width, p.Height, info)
	}
	frames := 0
	for _, err := range fuzzDecoder.Frames(t.Context(), data, 16) {
		if err != nil && strings.Contains(err.Error(), "the decoder failed") {
			t.Fatal(err)
		}
		if frames++; frames == 5 {
			break
		}
	}
}

func sameBasics(a, b picture.Info) bool {
	return a.Format == b.Format && a.Width == b.Width && a.Height == b.Height && a.Taken.Equal(b.Taken)
}
