package heif

import (
	"cmp"
	"errors"
	"image"

	"github.com/huedex/huedex/picture"
	"github.com/huedex/huedex/picture/heif/internal/heifbox"
)

// planHEIC picks the smallest item that shows the primary one at the wanted size.
func planHEIC(primary *heifbox.Item, side int) (*heifbox.Item, plan, error) {
	best := primary
	for _, thumbnail := range primary.Thumbnails {
		if standsFor(thumbnail, primary, side) && pixels(thumbnail.Size) < pixels(best.Size) {
			best = thumbnail
		}
	}
	if p, err := planItem(best); err == nil || best == primary {
		return best, p, err
	}
	p, err := planItem(primary)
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

func planItem(item *heifbox.Item) (plan, error) {
	color, err := readLayer(item)
	if err != nil {
		return plan{}, err
	}
	p := plan{coding: color.coding, memory: 4*pixels(item.Size) + color.tileMemory()}
	var alpha *layer
	if item.Alpha != nil {
		if alpha, err = readLayer(item.Alpha); err != nil {
			return plan{}, err
		}
		if item.Alpha.Size.X > item.Size.X || item.Alpha.Size.Y > item.Size.Y {
			return plan{}, damagedHEIC(errors.New("the alpha plane is larger than the picture"))
		}
		p.memory += 4*pixels(item.Alpha.Size) + alpha.tileMemory()
	}
	p.decode = func(worker *child) (*image.RGBA, error) {
		img, err := color.decode(worker)
		if err != nil || alpha == nil {
			return img, err
		}
		weights, err := alpha.decode(worker)
		if err == nil {
			applyAlpha(img, weights, item.Premultiplied)
		}
		return img, err
	}
	return p, nil
}

func damagedHEIC(err error) error { return &picture.DamagedError{Format: "heic", Err: err} }

// layer is the colors or the alpha of a picture: a grid of one or more coded tiles.
type layer struct {
	size, tileSize image.Point
	columns        int
	tiles          []*heifbox.Item
	sequence       heifbox.Sequence
	coding         heifbox.Coding
}

func readLayer(item *heifbox.Item) (*layer, error) {
	l := &layer{size: item.Size, columns: 1, tiles: []*heifbox.Item{item}}
	if item.Type == "grid" && len(item.Tiles) > 0 {
		l.columns, l.tiles = item.Columns(), item.Tiles
	}
	first := l.tiles[0]
	if first.Type != "hvc1" {
		return nil, &picture.UnsupportedError{Kind: "HEIC sequence or overlay"}
	}
	var err error
	if l.sequence, err = heifbox.ReadSequence(first.Config); err != nil {
		return nil, damagedHEIC(err)
	}
	l.tileSize = first.Size
	l.coding = *cmp.Or(first.Coding, item.Coding, &l.sequence.Coding)
	grid := image.Rect(0, 0, l.columns*l.tileSize.X, len(l.tiles)/l.columns*l.tileSize.Y)
	whole, tile := image.Rectangle{Max: l.size}, image.Rectangle{Max: l.tileSize}
	// The limit on pixels is checked against the picture, so its tiles may not dwarf it.
	oversized := pixels(l.sequence.Coded) > 2*pixels(l.size)+1<<22
	if whole.Empty() || !whole.In(grid) || !tile.In(image.Rectangle{Max: l.sequence.Size}) || oversized {
		return nil, damagedHEIC(errors.New("the tiles do not fit the picture"))
	}
	return l, nil
}

// tileMemory allows for the planes, and the copies left by a growing memory.
func (l *layer) tileMemory() int64 {
	return 28 * int64(layout{l.sequence}.sampleSize()) * pixels(l.sequence.Coded)
}

// decode takes one tile at a time, which keeps the child small.
func (l *layer) decode(worker *child) (*image.RGBA, error) {
	img := image.NewRGBA(image.Rectangle{Max: l.size})
	layout := layout{l.sequence}
	for i, tile := range l.tiles {
		corner := image.Pt(i%l.columns*l.tileSize.X, i/l.columns*l.tileSize.Y)
		part := img.SubImage(image.Rectangle{corner, corner.Add(l.tileSize)}).(*image.RGBA)
		if part.Rect.Empty() {
			continue
		}
		coded := tile.Data()
		if coded == nil {
			return nil, damagedHEIC(errors.New("the file is cut short"))
		}
		file := heifbox.Bare(tile.Config, layout.declared(), layout.Gray(), coded)
		planes, err := worker.decode("heic", file, layout.declared(), layout.size(), 8*int64(len(file))+l.tileMemory())
		if err != nil {
			return nil, err
		}
		layout.toRGB(part, planes, l.coding)
	}
	return img, nil
}

// applyAlpha takes each pixel's alpha from a gray picture, which may be smaller.
func applyAlpha(img, weights *image.RGBA, premultiplied bool) {
	size, from := img.Rect.Max, weights.Rect.Max
	for y := range size.Y {
		for x := range size.X {
			pixel := img.Pix[img.PixOffset(x, y):][:4]
			alpha := weights.RGBAAt(x*from.X/size.X, y*from.Y/size.Y).G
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
}
