//go:build !noheic

package heif

import (
	"bytes"
	"image"
	"slices"

	"github.com/gen2brain/heic"
)

func libheif() *library { return &library{heic.Init, heic.Dynamic() == nil, decodeHEIC} }

// decodeHEIC returns the planes of a bare file; see [layout.declared].
func decodeHEIC(file []byte) (planes []byte, size image.Point) {
	img, err := heic.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, size
	}
	switch img := img.(type) {
	case *image.Gray:
		planes = img.Pix
	case *image.YCbCr:
		planes = slices.Concat(img.Y, img.Cb, img.Cr)
	}
	// Package heic frees the planes before it returns them, and the allocator writes
	// its links over their start. The next row stands in.
	const overwritten = 24
	size = img.Bounds().Size()
	if len(planes) >= size.X+overwritten && size.Y > 1 {
		copy(planes[:overwritten], planes[size.X:])
	}
	return planes, size
}
