package picture

import (
	"bytes"
	"compress/zlib"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"io"
	"iter"
	"math"
	"slices"

	"github.com/huedex/huedex/picture/internal/icc"
)

// pngChunk is a chunk's type, body and checksum.
type pngChunk []byte

func (c pngChunk) kind() string { return string(c[:4]) }
func (c pngChunk) body() []byte { return c[4 : len(c)-4] }

func (c pngChunk) intact() bool {
	return crc32.ChecksumIEEE(c[:len(c)-4]) == binary.BigEndian.Uint32(c[len(c)-4:])
}

// number returns the body's 32-bit number with the given index.
func (c pngChunk) number(i int) int { return int(binary.BigEndian.Uint32(c.body()[4*i:])) }

// cutChunk returns the first chunk, or nil if there is no whole one, and what follows it.
func cutChunk(data []byte) (pngChunk, []byte) {
	if len(data) < 12 || int64(binary.BigEndian.Uint32(data)) > int64(len(data)-12) {
		return nil, nil
	}
	end := 12 + int(binary.BigEndian.Uint32(data))
	return data[4:end], data[end:]
}

// pngChunks yields each chunk, with the data from its start on.
func pngChunks(data []byte) iter.Seq2[pngChunk, []byte] {
	return func(yield func(pngChunk, []byte) bool) {
		for {
			chunk, rest := cutChunk(data)
			if chunk == nil || chunk.kind() == "IEND" || !yield(chunk, data) {
				return
			}
			data = rest
		}
	}
}

// pngFile is what the chunks of a PNG say. Those that are absent or damaged are nil.
type pngFile struct {
	header, palette, transparency          pngChunk
	cicp, profile, srgb, gamma, primaries  pngChunk
	exif, animationControl, firstFrameSpec pngChunk
	// pixels starts at the first chunk of the picture's data.
	pixels []byte
}

func readPNG(data []byte) (f pngFile) {
	slots := [...]struct {
		kind    string
		minSize int
		chunk   *pngChunk
	}{
		{"IHDR", 13, &f.header}, {"PLTE", 3, &f.palette}, {"tRNS", 1, &f.transparency},
		{"cICP", 4, &f.cicp}, {"iCCP", 4, &f.profile}, {"sRGB", 1, &f.srgb}, {"gAMA", 4, &f.gamma}, {"cHRM", 32, &f.primaries},
		{"eXIf", 8, &f.exif}, {"acTL", 8, &f.animationControl}, {"fcTL", 26, &f.firstFrameSpec},
	}
	foundFrame := false
	for chunk, from := range pngChunks(data[8:]) {
		kind := chunk.kind()
		for _, slot := range slots {
			if kind == slot.kind && *slot.chunk == nil && len(chunk.body()) >= slot.minSize && chunk.intact() {
				*slot.chunk = chunk
			}
		}
		if (kind == "IDAT" || kind == "fdAT") && !foundFrame {
			// An animation may start with a still picture that is no frame of it.
			if foundFrame = f.animationControl != nil && f.firstFrameSpec != nil; foundFrame || f.pixels == nil {
				f.pixels = from
			}
		}
	}
	if !foundFrame {
		f.firstFrameSpec = nil
	}
	return f
}

func pngSource(data []byte, side int) (*Source, error) {
	if matches(data[8:], "????CgBI") {
		return nil, &UnsupportedError{Kind: "PNG packed for iOS apps"}
	}
	f := readPNG(data)
	if f.header == nil {
		return nil, errors.New("no header")
	}
	s := &Source{Width: f.header.number(0), Height: f.header.number(1)}
	canvas := image.Rect(0, 0, s.Width, s.Height)
	frame := canvas
	if spec := f.firstFrameSpec; spec != nil {
		frame = image.Rect(0, 0, spec.number(1), spec.number(2)).Add(image.Pt(spec.number(3), spec.number(4)))
	}
	layout, err := f.layout(frame.Dx())
	if err != nil {
		return nil, err
	}
	if frame.Empty() || !frame.In(canvas) {
		return nil, errors.New("bad size")
	}
	interlaced := f.header.body()[12] == 1
	s.Memory = layout.memory()
	if interlaced {
		s.Memory += int64(layout.stride()) * int64(s.Width) * int64(s.Height)
	}
	if frame != canvas {
		s.Memory += 3 * 4 * int64(s.Width) * int64(s.Height)
	}
	s.Decode = func(ctx context.Context) (*Picture, error) {
		if frame == canvas {
			return decodePNG(ctx, f.pixels, layout, s.Height, interlaced, side)
		}
		p, err := decodePNG(ctx, f.pixels, layout, frame.Dy(), interlaced, 0)
		if err != nil {
			return nil, err
		}
		return FromImage(onCanvas(p.Image(), frame.Min, s.Width, s.Height), side), nil
	}
	if f.exif != nil {
		s.Exif = f.exif.body()
	}
	f.describeColors(s)
	return s, nil
}

func (f *pngFile) layout(width int) (*rowLayout, error) {
	const gray, rgb, indexed, grayAlpha, rgba = 0, 2, 3, 4, 6
	depth, colorType := int(f.header.body()[8]), f.header.body()[9]
	l := &rowLayout{width: width, depth: depth, colors: 1, channels: 1}
	depths := []int{8, 16}
	switch colorType {
	case gray:
		depths = []int{1, 2, 4, 8, 16}
	case indexed:
		depths = []int{1, 2, 4, 8}
	case grayAlpha:
		l.channels, l.alpha = 2, true
	case rgb:
		l.colors, l.channels = 3, 3
	case rgba:
		l.colors, l.channels, l.alpha = 3, 4, true
	default:
		depths = nil
	}
	if !slices.Contains(depths, depth) || colorType == indexed && f.palette == nil {
		return nil, errors.New("bad color type, bit depth or palette")
	}
	var transparency []byte
	if f.transparency != nil && !l.alpha {
		transparency = f.transparency.body()
	}
	keyed := len(transparency) == 2*l.colors
	switch {
	case colorType == indexed:
		l.palette = indexedPalette(f.palette.body(), transparency)
	case depth < 8:
		if l.palette = grayPalette(depth); keyed {
			l.palette[transparency[1]][3] = 0
		}
	case keyed && depth == 16:
		l.transparent = transparency
	case keyed:
		for sample := range slices.Chunk(transparency, 2) {
			l.transparent = append(l.transparent, sample[1])
		}
	}
	return l, nil
}

// indexedPalette makes indexes past the last color opaque black, as browsers do.
func indexedPalette(colors, alphas []byte) *[256][4]uint8 {
	var palette [256][4]uint8
	for i := range palette {
		if 3*i+3 <= len(colors) {
			copy(palette[i][:3], colors[3*i:])
		}
		if palette[i][3] = 255; i < len(alphas) {
			palette[i][3] = alphas[i]
		}
	}
	return &palette
}

// describeColors follows the order of precedence in the PNG specification, third edition.
func (f *pngFile) describeColors(s *Source) {
	if f.cicp != nil {
		s.Primaries, s.Transfer = int(f.cicp.body()[0]), int(f.cicp.body()[1])
		return
	}
	if f.profile != nil {
		_, compressed, _ := bytes.Cut(f.profile.body(), []byte{0, 0}) // after the name and the method
		if r, err := zlib.NewReader(bytes.NewReader(compressed)); err == nil {
			s.Profile, _ = io.ReadAll(io.LimitReader(r, icc.MaxProfileSize)) // What is cut short fails to parse.
		}
	}
	if f.srgb != nil || f.gamma == nil {
		return
	}
	const unit = 100_000.0
	// Writers mean sRGB when they say 2.2.
	if gamma := unit / float64(f.gamma.number(0)); math.Abs(gamma-2.2) > 0.1 && gamma > 0.2 && gamma < 5 {
		s.space.Gamma = gamma
	}
	if f.primaries != nil {
		for i := range 8 {
			s.space.Chromaticities[i/2][i%2] = float64(f.primaries.number(i)) / unit
		}
	}
}
