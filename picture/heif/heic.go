package heif

import (
	"context"
	"errors"
	"image"

	"github.com/huedex/huedex/picture"
	"github.com/huedex/huedex/picture/heif/internal/heifbox"
	"github.com/huedex/huedex/picture/internal/shrink"
)

// planHEIC picks the smallest item that shows the primary one at the wanted size.
func planHEIC(primary *heifbox.Item, side, threads int) (*heifbox.Item, plan, error) {
	best := primary
	for _, thumbnail := range primary.Thumbnails {
		if standsFor(thumbnail, primary, side) && pixels(thumbnail.Size) < pixels(best.Size) {
			best = thumbnail
		}
	}
	if p, err := planItem(best, threads); err == nil || best == primary {
		return best, p, err
	}
	p, err := planItem(primary, threads)
	return primary, p, err
}

// standsFor reports whether a thumbnail is large enough, and of the same shape.
func standsFor(thumbnail, primary *heifbox.Item, side int) bool {
	reduced := func(item *heifbox.Item) image.Point {
		size := item.Turn(item.Crop().Size())
		return image.Pt(picture.Fit(size.X, size.Y, side))
	}
	got, want := reduced(thumbnail), reduced(primary)
	rounding := image.Rect(-1, -1, 2, 2)
	return max(got.X, got.Y) == max(want.X, want.Y) && got.Sub(want).In(rounding) &&
		(primary.Alpha == nil || thumbnail.Alpha != nil)
}

func planItem(item *heifbox.Item, threads int) (plan, error) {
	color, err := readLayer(item, threads)
	if err != nil {
		return plan{}, err
	}
	p := plan{coding: color.coding, memory: color.memory()}
	if item.Alpha == nil {
		p.decode = func(ctx context.Context, side int) (*shrink.Planes, error) {
			return color.decode(ctx, item.Crop(), side)
		}
		return p, nil
	}
	alpha, err := readLayer(item.Alpha, threads)
	if err != nil {
		return plan{}, err
	}
	if alpha.size.X > color.size.X || alpha.size.Y > color.size.Y {
		return plan{}, faultOfHEIC(errors.New("the alpha plane is larger than the picture"))
	}
	// Both layers are held in RGB at their full size, and the colors again with their alpha.
	p.memory += alpha.memory() + 3*pixels(alpha.size) + (3+4)*pixels(color.size)
	p.decode = func(ctx context.Context, side int) (*shrink.Planes, error) {
		colors, err := color.decode(ctx, image.Rectangle{Max: color.size}, 0)
		if err != nil {
			return nil, err
		}
		weights, err := alpha.decode(ctx, image.Rectangle{Max: alpha.size}, 0)
		if err != nil {
			return nil, err
		}
		return shrink.Image(withAlpha(colors, weights, item.Premultiplied).SubImage(item.Crop()), side), nil
	}
	return p, nil
}

// withAlpha takes each pixel's alpha from a gray picture, which may be smaller.
func withAlpha(colors, weights *shrink.Planes, premultiplied bool) *image.RGBA {
	img := (*image.RGBA)(colors.Image())
	for y := range colors.Height {
		alphas := weights.G[y*weights.Height/colors.Height*weights.Width:]
		for x := range colors.Width {
			pixel := img.Pix[img.PixOffset(x, y):][:4]
			alpha := alphas[x*weights.Width/colors.Width]
			pixel[3] = alpha
			for c, v := range pixel[:3] {
				if premultiplied {
					pixel[c] = min(v, alpha)
				} else {
					pixel[c] = uint8((uint(v)*uint(alpha) + 127) / 255)
				}
			}
		}
	}
	return img
}
