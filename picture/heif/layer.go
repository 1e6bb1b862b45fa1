package heif

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"

	"github.com/huedex/huedex/internal/parallel"
	"github.com/huedex/huedex/picture"
	"github.com/huedex/huedex/picture/heif/internal/heifbox"
	"github.com/huedex/huedex/picture/heif/internal/hevc"
	"github.com/huedex/huedex/picture/internal/format"
	"github.com/huedex/huedex/picture/internal/shrink"
)

// maxFilteredReduction is how much a picture may shrink before HEVC's filters no longer show.
const maxFilteredReduction = 4

// layer is the colors or the alpha of a HEIC picture: a grid of one or more coded tiles.
type layer struct {
	size, tileSize image.Point
	columns        int
	tiles          []*heifbox.Item
	layout         hevc.Layout
	coding         heifbox.Coding
	// threads is how many tiles are decoded at once. Together they are no larger than the picture.
	threads int
}

func readLayer(item *heifbox.Item, threads int) (*layer, error) {
	if item.Type == "grid" && item.DataSize() == 0 {
		return nil, faultOfHEIC(format.ErrCutShort)
	}
	l := &layer{size: item.Size, columns: 1, tiles: []*heifbox.Item{item}}
	if item.Type == "grid" && len(item.Tiles) > 0 {
		l.columns, l.tiles = item.Columns(), item.Tiles
	}
	first := l.tiles[0]
	if first.Type != "hvc1" {
		return nil, &picture.UnsupportedError{Kind: "HEIC sequence or overlay"}
	}
	sps, err := hevc.ReadSPS(first.NALUnits())
	if err != nil {
		return nil, faultOfHEIC(err)
	}
	l.layout = sps.Layout
	l.tileSize = first.Size
	l.coding = *cmp.Or(first.Coding, item.Coding, &sps.Coding)
	grid := image.Rect(0, 0, l.columns*l.tileSize.X, len(l.tiles)/l.columns*l.tileSize.Y)
	whole, tile := image.Rectangle{Max: l.size}, image.Rectangle{Max: l.tileSize}
	// The limit on pixels is checked against the picture, so its tiles may not dwarf it.
	oversized := pixels(l.layout.Coded) > 2*pixels(l.size)+1<<22
	if whole.Empty() || !whole.In(grid) || !tile.In(image.Rectangle{Max: l.layout.Shown.Size()}) || oversized {
		return nil, faultOfHEIC(errors.New("the tiles do not fit the picture"))
	}
	l.threads = int(max(1, min(int64(threads), pixels(l.size)/pixels(l.layout.Coded))))
	return l, nil
}

func faultOfHEIC(err error) error {
	if kind, ok := errors.AsType[format.Unsupported](err); ok {
		return &picture.UnsupportedError{Kind: string(kind)}
	}
	return &picture.DamagedError{Format: "heic", Err: err}
}

// memory allows for the planes, and for each thread's tile with two copies of its data.
func (l *layer) memory() int64 {
	largest := 0
	for _, tile := range l.tiles {
		largest = max(largest, tile.DataSize())
	}
	return 3*pixels(l.size) + int64(l.threads)*(l.layout.Memory()+2*int64(largest))
}

// decode returns a part of the layer in RGB, at most side pixels long.
func (l *layer) decode(ctx context.Context, part image.Rectangle, side int) (*shrink.Planes, error) {
	planes := make([]*image.Gray, l.layout.Components)
	for c := range planes {
		planes[c] = image.NewGray(l.samplesOf(c, image.Rectangle{Max: l.size}))
	}
	filter := side == 0 || max(part.Dx(), part.Dy()) <= maxFilteredReduction*side
	err := parallel.Each(ctx, l.threads, len(l.tiles), func(i int) error {
		return l.decodeTile(ctx, planes, i, filter)
	})
	if err != nil {
		return nil, faultOfHEIC(err)
	}
	var channels [3]shrink.Channel
	for i := range channels {
		c := i % len(planes) // Gray takes its one plane three times.
		channels[i] = channelOf(planes[c], part, l.layout.Shift(c))
	}
	job := shrink.Job{Width: part.Dx(), Height: part.Dy(), Side: side, ToRGB: rgbMatrix(l.coding, len(planes) == 1)}
	return job.Channels(channels[0], channels[1], channels[2]), nil
}

// samplesOf returns the samples of a component that start within some pixels.
func (l *layer) samplesOf(component int, area image.Rectangle) image.Rectangle {
	shift := l.layout.Shift(component)
	sampleAt := func(p image.Point) image.Point { return image.Pt((p.X+shift.X)>>shift.X, (p.Y+shift.Y)>>shift.Y) }
	return image.Rectangle{sampleAt(area.Min), sampleAt(area.Max)}
}

// channelOf returns the part of a plane that covers some pixels.
func channelOf(plane *image.Gray, part image.Rectangle, shift image.Point) shrink.Channel {
	across, down := float64(1+shift.X), float64(1+shift.Y)
	return shrink.Channel{
		Row: func(y int) []uint8 { return plane.Pix[y*plane.Stride:] },
		Area: shrink.Area{
			Left: float64(part.Min.X) / across, Right: float64(part.Max.X) / across,
			Top: float64(part.Min.Y) / down, Bottom: float64(part.Max.Y) / down,
		},
	}
}

// scaleToBytes returns what takes a component's samples to 8 bits, in 65536ths (ITU-T H.273, 8.3).
// Levels double with each further bit, except that the full range of luma or RGB always ends at all ones.
func (l *layer) scaleToBytes(component int) int32 {
	if l.coding.FullRange && (component == 0 || l.coding.Matrix == identityMatrix) {
		return 255 << 16 / (1<<l.layout.Depth - 1)
	}
	return 1 << 16 >> (l.layout.Depth - 8)
}

// decodeTile writes a tile's samples, in 8 bits, to its place in the planes.
func (l *layer) decodeTile(ctx context.Context, planes []*image.Gray, i int, filter bool) (err error) {
	// Package picture recovers only from a panic in its own goroutine.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the decoder failed: %v", cause)
		}
	}()
	corner := image.Pt(i%l.columns*l.tileSize.X, i/l.columns*l.tileSize.Y)
	area := image.Rectangle{corner, corner.Add(l.tileSize)}.Intersect(image.Rectangle{Max: l.size})
	if area.Empty() {
		return nil
	}
	return hevc.Decode(ctx, l.tiles[i].NALUnits(), l.layout, filter, func(decoded []hevc.Plane) {
		for c, plane := range decoded {
			from, to := l.samplesOf(c, l.layout.Shown).Min, l.samplesOf(c, area)
			for y := range to.Dy() {
				row := planes[c].Pix[planes[c].PixOffset(to.Min.X, to.Min.Y+y):][:to.Dx()]
				hevc.ToBytes(row, plane.Samples[(from.Y+y)*plane.Stride+from.X:], l.scaleToBytes(c))
			}
		}
	})
}
