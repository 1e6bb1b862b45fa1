package picture_test

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/gif"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/huedex/huedex/picture"
)

// spell names the pixels of each frame: r, g or b by the strongest channel, and a dot for a transparent one.
func spell(t *testing.T, data []byte) (string, error) {
	var frames []string
	for p, err := range decoder.Frames(t.Context(), data, 0) {
		if err != nil {
			return strings.Join(frames, " "), err
		}
		var letters []byte
		for i := range min(p.Pixels(), 4) {
			channels := []uint8{p.R[i], p.G[i], p.B[i], 255 - p.Alpha(i)}
			letters = append(letters, "rgb."[slices.Index(channels, slices.Max(channels))])
		}
		frames = append(frames, string(letters))
	}
	return strings.Join(frames, " "), nil
}

func TestFramesAreShownAsDrawn(t *testing.T) {
	// On a canvas of 4×1, the second frame has a hole and is undone, and the third is cleared away.
	const want = "rrrr rgrr rrbb gr.."
	palette := color.Palette{
		color.NRGBA{}, color.NRGBA{255, 0, 0, 255}, color.NRGBA{0, 255, 0, 255}, color.NRGBA{0, 0, 255, 255},
	}
	animatedGIF := &gif.GIF{Delay: make([]int, 4)}
	pngChunks := [][]byte{pngChunk("acTL", bigEndian(4, 0))}
	for _, frame := range []struct {
		x                        int
		indexes                  []uint8
		gifDisposal, pngDisposal byte
	}{
		{0, []uint8{1, 1, 1, 1}, gif.DisposalNone, 0},
		{0, []uint8{0, 2}, gif.DisposalPrevious, 2},
		{2, []uint8{3, 3}, gif.DisposalBackground, 1},
		{0, []uint8{2}, gif.DisposalNone, 0},
	} {
		bounds := image.Rect(frame.x, 0, frame.x+len(frame.indexes), 1)
		img := &image.Paletted{Pix: frame.indexes, Stride: bounds.Dx(), Rect: bounds, Palette: palette}
		animatedGIF.Image = append(animatedGIF.Image, img)
		animatedGIF.Disposal = append(animatedGIF.Disposal, frame.gifDisposal)
		row := append([]byte{0}, picture.FromImage(img, 0).Image().Pix...)
		pngChunks = append(pngChunks,
			pngChunk("fcTL", bigEndian(0, bounds.Dx(), 1, frame.x, 0, 0), []byte{frame.pngDisposal, 1}),
			pngChunk("fdAT", bigEndian(0), deflated(row)))
	}
	var encoded bytes.Buffer
	_ = gif.EncodeAll(&encoded, animatedGIF)
	for name, data := range map[string][]byte{
		"GIF":  encoded.Bytes(),
		"PNG":  pngWith(image.NewNRGBA(image.Rect(0, 0, 4, 1)), pngChunks...),
		"WebP": sample(t, "moving.webp"),
	} {
		if got, err := spell(t, data); got != want || err != nil || !inspect(t, data).MoreFrames {
			t.Errorf("%s shows %q, %v", name, got, err)
		}
	}
}

func TestPagesOfTIFF(t *testing.T) {
	for name, want := range map[string]string{"pages.tif": "rr gg bb", "pyramid.tif": "rrrr", "quarters.png": "rrrr"} {
		data := sample(t, name)
		if got, err := spell(
			t,
			data,
		); got != want || err != nil ||
			inspect(t, data).MoreFrames != (name == "pages.tif") {
			t.Errorf("%s shows %q, %v", name, got, err)
		}
	}
	loop := tiffWith(flat(9, 0, 0), nil)
	copy(loop[len(loop)-4:], loop[4:8])
	if _, err := spell(t, loop); err == nil || err.Error() != "over the limit of 10000 frames" {
		t.Errorf("pages in a loop: %v", err)
	}
}

func TestHEIFSaysThatItHasMore(t *testing.T) {
	for name, more := range map[string]bool{
		"moving.avif": true, "only-moving.avif": true, "holed.avif": false, "holed.heic": false, "quarters.heic": false,
	} {
		got, err := spell(t, sample(t, name))
		if _, unsupported := errors.AsType[*picture.UnsupportedError](
			err,
		); !needsCodec(err) &&
			(got != "rrrr" || unsupported != more) {
			t.Errorf("%s shows %q, %v", name, got, err)
		}
	}
}

func TestFramesHoldNoBudgetBetweenSteps(t *testing.T) {
	d := &picture.Decoder{Memory: 1}
	data := sample(t, "pages.tif")
	next, stop := iter.Pull2(d.Frames(t.Context(), data, 0))
	defer stop()
	for p := range d.Frames(t.Context(), data, 0) {
		if other, _, _ := next(); difference(p, other) > 0 {
			t.Error("the two readers differ")
		}
	}
}
