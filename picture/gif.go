package picture

import (
	"bytes"
	"image"
	"image/draw"
	"image/gif"
	"io"
)

func gifSource(data []byte, side int) (*Source, error) {
	config, err := gif.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	s := &Source{Width: config.Width, Height: config.Height}
	// The frame, its copy when interlaced, and the canvas.
	s.decodeWhole(data, side, 1+1+4, func(r io.Reader) (image.Image, error) {
		frame, err := gif.Decode(r)
		if err != nil {
			return nil, err
		}
		return onCanvas(frame, frame.Bounds().Min, s.Width, s.Height), nil
	})
	return s, nil
}

// onCanvas puts an animation's first frame in its place on a transparent canvas.
func onCanvas(frame image.Image, at image.Point, width, height int) image.Image {
	whole, place := image.Rect(0, 0, width, height), image.Rectangle{at, at.Add(frame.Bounds().Size())}
	if place == whole {
		return frame
	}
	canvas := image.NewNRGBA(whole)
	draw.Draw(canvas, place, frame, frame.Bounds().Min, draw.Src)
	return canvas
}
