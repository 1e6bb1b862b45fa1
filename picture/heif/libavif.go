package heif

import (
	"bytes"
	"context"
	"image"

	"github.com/gen2brain/avif"

	"github.com/huedex/huedex/picture"
	"github.com/huedex/huedex/picture/heif/internal/heifbox"
	"github.com/huedex/huedex/picture/internal/shrink"
)

// planAVIF leaves grids, alpha and the conversion to RGB to libavif, which neither crops nor turns.
func planAVIF(children *pool, item *heifbox.Item, file []byte) (plan, error) {
	sequence := item.Coded()[0].AV1Sequence()
	if sequence.HasDraftLevel() {
		const kind = "nonstandard AVIF (over 35 megapixels, from libaom 3.6.0)"
		return plan{}, &picture.UnsupportedError{Kind: kind}
	}
	// The child holds the planes, RGBA twice, and the copies left by a growing memory.
	perPixel := int64(48)
	if item.Deep || item.Coded()[0].Deep {
		perPixel = 80
	}
	coded := max(codedPixels(item), codedPixels(item.Alpha))
	memory := 8*int64(len(file)) + perPixel*max(pixels(item.Size), coded)
	return plan{
		pixels: coded,
		coding: sequence.Coding,
		memory: childMemory + memory + 4*pixels(item.Size),
		decode: func(ctx context.Context, side int) (*shrink.Planes, error) {
			var img *image.RGBA
			err := children.run(ctx, func(worker *child) (err error) {
				img, err = worker.decode(heifbox.MergeAssociations(file), item.Size, memory)
				return err
			})
			if err != nil {
				return nil, err
			}
			return shrink.Image(img.SubImage(item.Crop()), side), nil
		},
	}, nil
}

// codedPixels adds up the frames of an item, which a crafted container understates.
func codedPixels(item *heifbox.Item) (total int64) {
	for _, coded := range item.Coded() {
		total += pixels(coded.AV1Sequence().MaxSize)
	}
	return total
}

// decodeAVIF returns the first frame as premultiplied RGBA.
func decodeAVIF(file []byte) (pix []byte, size image.Point) {
	heifbox.KeepFirstFrame(file)
	all, err := avif.DecodeAll(bytes.NewReader(file))
	// Package avif reports success for a frame that fails, but then leaves its delay unwritten.
	if err != nil || len(all.Delay) != 1 || !(all.Delay[0] > 1e-10 && all.Delay[0] <= 1) {
		return nil, size
	}
	switch img := all.Image[0].(type) {
	case *image.RGBA:
		pix = img.Pix
	case *image.RGBA64:
		pix = img.Pix[:len(img.Pix)/2]
		for i := range pix {
			pix[i] = img.Pix[2*i]
		}
	}
	return pix, all.Image[0].Bounds().Size()
}
