package search

import (
	"context"
	"image"
	"math"
	"strconv"
	"strings"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/picture"
)

// Region has the fields of huedex.Rectangle, which documents them.
type Region struct {
	X, Y, Width, Height float64
	Percent             bool
}

// ParseRegion reads "X,Y,W,H", in pixels or with a percent sign on each number.
func ParseRegion(text string) (Region, error) {
	fields := strings.FieldsFunc(strings.ReplaceAll(text, " %", "%"), func(r rune) bool { return r == ',' || r == ' ' })
	var numbers []float64
	var percents, pixels int
	for _, field := range fields {
		digits, isPercent := strings.CutSuffix(field, "%")
		number, err := strconv.ParseFloat(strings.TrimSuffix(digits, "px"), 64)
		if err != nil {
			break
		}
		numbers = append(numbers, number)
		// A zero is the same in both units.
		if isPercent {
			percents++
		} else if number != 0 {
			pixels++
		}
	}
	if len(fields) != 4 || len(numbers) != 4 || percents > 0 && pixels > 0 {
		return Region{}, store.Invalidf("a region is X,Y,W,H, all in pixels or all in percent, "+
			"such as 120,80,400,300 or 25%%,25%%,50%%,50%%, not %q", text)
	}
	r := Region{numbers[0], numbers[1], numbers[2], numbers[3], percents > 0}
	return r, r.check()
}

func (r Region) check() error {
	if !(r.X >= 0 && r.Y >= 0 && r.Width > 0 && r.Height > 0) {
		return store.Invalidf("a region's X and Y are at least 0, and its width and height above 0")
	}
	if r.Percent && max(r.X+r.Width, r.Y+r.Height) > 100+1e-6 {
		return store.Invalidf("the region reaches past 100%% of the picture; " +
			"its last two numbers are a width and a height")
	}
	return nil
}

// inPercent returns the region of a picture of some size.
func (r Region) inPercent(width, height int) (Region, error) {
	if err := r.check(); err != nil || r.Percent {
		return r, err
	}
	w, h := float64(width), float64(height)
	if r.X+r.Width > w || r.Y+r.Height > h {
		return r, store.Invalidf("the region reaches past the picture, which is %d×%d; "+
			"its last two numbers are a width and a height", width, height)
	}
	return Region{100 * r.X / w, 100 * r.Y / h, 100 * r.Width / w, 100 * r.Height / h, true}, nil
}

// within returns the pixels that a region in percent stands for. There is at least one.
func (r Region) within(bounds image.Rectangle) image.Rectangle {
	along := func(start, length float64, size int) (from, to int) {
		from = min(int(math.Round(start*float64(size)/100)), size-1)
		to = min(int(math.Round((start+length)*float64(size)/100)), size)
		return from, max(to, from+1)
	}
	left, right := along(r.X, r.Width, bounds.Dx())
	top, bottom := along(r.Y, r.Height, bounds.Dy())
	return image.Rect(left, top, right, bottom).Add(bounds.Min)
}

// cropped is a part of an image.
type cropped struct {
	image.Image
	bounds image.Rectangle
}

func (c cropped) Bounds() image.Rectangle { return c.bounds }

// The sizes at which a picture is decoded for a region.
const (
	// regionSide is what the region's long side should get, so that its fine lines keep their colors.
	regionSide = 1024
	// largestSide is the most for the whole picture.
	largestSide = 4096
)

// decodeRegion decodes a picture only as large as its region needs.
func (s Source) decodeRegion(ctx context.Context, decoder *picture.Decoder, side int) (*picture.Picture, error) {
	if s.Kind == ByImage {
		bounds := s.Image.Bounds()
		region, err := s.Region.inPercent(bounds.Dx(), bounds.Dy())
		if err != nil {
			return nil, err
		}
		return picture.FromImage(cropped{s.Image, region.within(bounds)}, side), nil
	}
	var part *picture.Picture
	err := s.Read(ctx, decoder, func(data []byte) error {
		info, err := decoder.Inspect(ctx, data)
		if err != nil {
			return err
		}
		region, err := s.Region.inPercent(info.Width, info.Height)
		if err != nil {
			return err
		}
		size := region.within(image.Rect(0, 0, info.Width, info.Height)).Size()
		needed := max(side, regionSide) * max(info.Width, info.Height) / max(size.X, size.Y)
		whole, _, err := decoder.Decode(ctx, data, min(needed, largestSide))
		if err != nil {
			return err
		}
		pixels := whole.Image()
		part = picture.FromImage(pixels.SubImage(region.within(pixels.Bounds())), side)
		return nil
	})
	return part, err
}

// contentOf is [Snapshot.Content] with a source's region. The pixels of a region count in the
// original, of which an upload has only a reduced copy.
func (s *Snapshot) contentOf(record store.Record, source Source) (Source, error) {
	content, err := s.Content(record)
	if err != nil || source.Region == nil {
		return content, err
	}
	region, err := source.Region.inPercent(record.Width, record.Height)
	content.Region = &region
	return content, err
}
