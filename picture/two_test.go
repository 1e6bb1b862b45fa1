package picture_test

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"testing"

	"github.com/huedex/huedex/picture"
)

func TestDecodeTwoAgreesWithDecode(t *testing.T) {
	ramp := func(width, height int, alpha uint8) image.Image {
		img := image.NewNRGBA(image.Rect(0, 0, width, height))
		for y := range height {
			for x := range width {
				img.SetNRGBA(x, y, color.NRGBA{R: uint8(255 * x / width), G: uint8(y), B: 90, A: alpha})
			}
		}
		return img
	}
	asJPEG := func(file *bytes.Buffer, img image.Image) error { return jpeg.Encode(file, img, nil) }
	asPNG := func(file *bytes.Buffer, img image.Image) error { return png.Encode(file, img) }
	for name, c := range map[string]struct {
		img    image.Image
		encode func(*bytes.Buffer, image.Image) error
	}{
		"camera JPEG": {ramp(4000, 200, 255), asJPEG},
		"small JPEG":  {ramp(1100, 200, 255), asJPEG},
		"PNG":         {ramp(700, 200, 255), asPNG},
		"clear PNG":   {ramp(300, 200, 128), asPNG},
	} {
		var file bytes.Buffer
		if err := c.encode(&file, c.img); err != nil {
			t.Fatal(err)
		}
		working, larger, _, err := decoder.DecodeTwo(t.Context(), file.Bytes(), picture.WorkingSide, 384)
		if err != nil {
			t.Fatal(err)
		}
		wantWorking, _ := decode(t, file.Bytes(), picture.WorkingSide)
		wantLarger, _ := decode(t, file.Bytes(), 384)
		if difference(working, wantWorking) != 0 || larger.Width != wantLarger.Width || difference(larger, wantLarger) > 2 {
			t.Errorf("%s: %.2f and %.2f levels off", name, difference(working, wantWorking), difference(larger, wantLarger))
		}
		if _, _, _, err := decoder.DecodeTwo(t.Context(), file.Bytes()[:100], picture.WorkingSide, 384); err == nil {
			t.Errorf("%s: a file that is cut short gave no error", name)
		}
	}
}
