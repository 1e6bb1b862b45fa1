package format

import (
	"context"
	"errors"
	"image"
	"image/draw"

	"github.com/huedex/huedex/picture/internal/shrink"
)

// Frame is a picture that GIF, PNG or WebP draws on a canvas. A still picture is one frame.
type Frame struct {
	Bounds image.Rectangle
	// Op says whether the frame is laid over the canvas, or replaces its part of it.
	Op       draw.Op
	Disposal Disposal
	// Memory, Decode and Next are as in [Source], for the frame alone.
	Memory func(side int) int64
	Decode func(ctx context.Context, side int) (*shrink.Planes, error)
	Next   func() (*Frame, error)
}

// Disposal is what happens to a frame's part of the canvas before the next frame is drawn.
type Disposal int

// The disposals, numbered as in PNG.
const (
	Keep Disposal = iota
	Clear
	Restore
)

// Animate completes a source, so that it and its successors show the canvas after each frame.
func Animate(header Source, first *Frame, side int) (*Source, error) {
	a := &animation{header: header, side: side}
	return a.open(first)
}

type animation struct {
	header Source
	side   int
	canvas *image.RGBA
	// undrawn are the frames that were opened, but are not yet on the canvas.
	undrawn []*Frame
}

func (a *animation) open(frame *Frame) (*Source, error) {
	s := a.header
	whole := image.Rect(0, 0, s.Width, s.Height)
	if !frame.Bounds.In(whole) {
		return nil, errors.New("a frame is larger than its canvas")
	}
	isFirst := a.canvas == nil && a.undrawn == nil
	a.undrawn = append(a.undrawn, frame)
	if isFirst && frame.Bounds == whole {
		// Most callers want only this frame, which needs no canvas.
		s.Memory = frame.Memory(a.side)
		s.Decode = func(ctx context.Context) (*shrink.Planes, error) { return frame.Decode(ctx, a.side) }
	} else {
		// There are the canvas, the part of it to restore, and the frame as planes and as an image.
		s.Memory = max(a.undrawn[0].Memory(0), frame.Memory(0)) + 4*4*int64(s.Width)*int64(s.Height)
		s.Decode = a.show
	}
	if frame.Next != nil {
		s.Next = func() (*Source, error) {
			next, err := frame.Next()
			if err != nil {
				return nil, err
			}
			return a.open(next)
		}
	}
	return &s, nil
}

// show draws the frames up to the latest, and returns the canvas as it is with that one.
func (a *animation) show(ctx context.Context) (shown *shrink.Planes, _ error) {
	if a.canvas == nil {
		a.canvas = image.NewRGBA(image.Rect(0, 0, a.header.Width, a.header.Height))
	}
	for i, frame := range a.undrawn {
		planes, err := frame.Decode(ctx, 0)
		if err != nil {
			return nil, err
		}
		var after image.Image = image.Transparent
		if frame.Disposal == Restore {
			saved := image.NewRGBA(frame.Bounds)
			draw.Draw(saved, frame.Bounds, a.canvas, frame.Bounds.Min, draw.Src)
			after = saved
		}
		draw.Draw(a.canvas, frame.Bounds, planes.Image(), image.Point{}, frame.Op)
		if i == len(a.undrawn)-1 {
			shown = shrink.Image(a.canvas, a.side)
		}
		if frame.Disposal != Keep {
			draw.Draw(a.canvas, frame.Bounds, after, frame.Bounds.Min, draw.Src)
		}
	}
	a.undrawn = nil
	return shown, nil
}
