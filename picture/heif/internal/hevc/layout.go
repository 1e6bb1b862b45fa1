package hevc

import "image"

// Layout is the shape of a picture's samples.
type Layout struct {
	// Coded is the size that is decoded, and Shown the conformance window within it.
	Coded image.Point
	Shown image.Rectangle
	// Components is 1 for gray, and otherwise 3.
	Components int
	// ChromaShift is 1 along each axis on which two pixels share a chroma sample.
	ChromaShift image.Point
	// Depth is the bits in a sample.
	Depth int
}

// Shift is the layout's ChromaShift, or zero for component 0, which is luma.
func (l *Layout) Shift(component int) image.Point {
	if component == 0 {
		return image.Point{}
	}
	return l.ChromaShift
}

func (l *Layout) is420() bool { return l.ChromaShift.Y == 1 }
func (l *Layout) is422() bool { return l.ChromaShift == image.Pt(1, 0) }
func (l *Layout) is444() bool { return l.Components == 3 && l.ChromaShift.X == 0 }

// sizeOf is the size of a component's plane.
func (l *Layout) sizeOf(component int) image.Point {
	shift := l.Shift(component)
	return image.Pt(l.Coded.X>>shift.X, l.Coded.Y>>shift.Y)
}

// Memory is how many bytes [Decode] needs, beside a copy of the stream.
func (l *Layout) Memory() int64 {
	// A pixel has up to three samples and a copy of one for SAO, and its part of a cell and a CTU.
	const bytesPerPixel, border = 10, 128
	return bytesPerPixel * int64(l.Coded.X+border) * int64(l.Coded.Y+border)
}

// Plane is one component of a picture.
type Plane struct {
	Samples []uint16
	Stride  int
}

func (p Plane) row(y, length int) []uint16 { return p.Samples[y*p.Stride:][:length] }

// toBytesPlain multiplies samples by scale/65536, and rounds them to the nearest byte.
// Halves go to the even one: always going up or down would tint the picture.
func toBytesPlain(dst []uint8, samples []uint16, scale int32) {
	for i := range dst {
		scaled := int32(samples[i]) * scale
		dst[i] = uint8(min((scaled+1<<15-1+scaled>>16&1)>>16, 255))
	}
}
