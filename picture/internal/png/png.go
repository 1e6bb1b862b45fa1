// Package png reads PNG and APNG files a row at a time. The standard library would
// hold the whole picture, and knows nothing of color spaces or animation.
package png

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/draw"
	"io"
	"iter"
	"math"
	"slices"

	"github.com/klauspost/compress/zlib"

	"github.com/huedex/huedex/picture/internal/format"
	"github.com/huedex/huedex/picture/internal/icc"
	"github.com/huedex/huedex/picture/internal/metadata"
	"github.com/huedex/huedex/picture/internal/shrink"
)

// Format is PNG.
var Format = format.Format{
	Name:       "png",
	Title:      "PNG",
	Extensions: ".png .apng",
	Matches:    format.Magic("\x89PNG\r\n\x1a\n"),
	Open:       open,
}

// chunk is a chunk's type, body and checksum.
type chunk []byte

func (c chunk) kind() string { return string(c[:4]) }
func (c chunk) body() []byte { return c[4 : len(c)-4] }

func (c chunk) intact() bool {
	return crc32.ChecksumIEEE(c[:len(c)-4]) == binary.BigEndian.Uint32(c[len(c)-4:])
}

// number returns a body's 32-bit number with the given index.
func number(body []byte, i int) int { return int(binary.BigEndian.Uint32(body[4*i:])) }

// cutChunk returns the first chunk, or nil if there is no whole one, and what follows it.
func cutChunk(data []byte) (chunk, []byte) {
	if len(data) < 12 || int64(binary.BigEndian.Uint32(data)) > int64(len(data)-12) {
		return nil, nil
	}
	end := 12 + int(binary.BigEndian.Uint32(data))
	return data[4:end], data[end:]
}

// chunks yields each chunk, with the data from its start on.
func chunks(data []byte) iter.Seq2[chunk, []byte] {
	return func(yield func(chunk, []byte) bool) {
		for {
			c, rest := cutChunk(data)
			if c == nil || c.kind() == "IEND" || !yield(c, data) {
				return
			}
			data = rest
		}
	}
}

// minSizes has the chunks that describe the picture, each with the smallest body that is of use.
var minSizes = map[string]int{
	"IHDR": 13, "PLTE": 3, "tRNS": 1, "acTL": 8, "fcTL": 26, "eXIf": 8,
	"cICP": 4, "iCCP": 4, "sRGB": 1, "gAMA": 4, "cHRM": 32,
}

func (c chunk) usable() bool {
	minSize, known := minSizes[c.kind()]
	return known && len(c.body()) >= minSize && c.intact()
}

// file has the body of the first usable chunk of each type.
type file map[string][]byte

func open(data []byte, side int) (*format.Source, error) {
	data = data[8:]
	if format.StartsWith(data, "????CgBI") {
		return nil, format.Unsupported("PNG packed for iOS apps")
	}
	f := file{}
	var xmp []byte
	for c := range chunks(data) {
		if f[c.kind()] == nil && c.usable() {
			f[c.kind()] = c.body()
		}
		if text, ok := bytes.CutPrefix(c.body(), []byte("XML:com.adobe.xmp\x00")); ok && c.kind() == "iTXt" {
			xmp = text
		}
	}
	if f["IHDR"] == nil {
		return nil, errors.New("no header")
	}
	s := format.Source{Width: number(f["IHDR"], 0), Height: number(f["IHDR"], 1)}
	s.Facts = metadata.Blocks{Exif: f["eXIf"], XMP: internationalText(xmp)}.Facts()
	s.Encoding = format.Encoding{Lossless: true, Deep: f["IHDR"][8] > 8}
	f.describeColors(&s)
	first, err := f.readFrame(data)
	if err != nil {
		return nil, err
	}
	return format.Animate(s, first, side)
}

// readFrame reads the first frame among the chunks in data. An animation may start
// with a still picture that is no frame of it, which is passed over.
func (f file) readFrame(data []byte) (*format.Frame, error) {
	frame := &format.Frame{Bounds: image.Rect(0, 0, number(f["IHDR"], 0), number(f["IHDR"], 1))}
	animated := f["acTL"] != nil && f["fcTL"] != nil
	var control, pixels []byte
	for c, from := range chunks(data) {
		if animated && c.kind() == "fcTL" && pixels != nil {
			frame.Next = func() (*format.Frame, error) { return f.readFrame(from) }
			break
		}
		if animated && c.kind() == "fcTL" && c.usable() {
			control = c.body()
		}
		if (c.kind() == "IDAT" || c.kind() == "fdAT") && pixels == nil && animated == (control != nil) {
			pixels = from
		}
	}
	if control != nil {
		corner := image.Pt(number(control, 3), number(control, 4))
		frame.Bounds = image.Rect(0, 0, number(control, 1), number(control, 2)).Add(corner)
		frame.Disposal = format.Disposal(control[24])
		if control[25] == 0 {
			frame.Op = draw.Src
		}
	}
	if frame.Bounds.Empty() {
		return nil, errors.New("bad size")
	}
	layout, err := f.layout(frame.Bounds.Dx())
	if err != nil {
		return nil, err
	}
	interlaced := f["IHDR"][12] == 1
	memory := layout.Memory()
	if interlaced {
		memory += int64(layout.Stride()) * int64(layout.Width) * int64(frame.Bounds.Dy())
	}
	frame.Memory = func(int) int64 { return memory }
	frame.Decode = func(ctx context.Context, side int) (*shrink.Planes, error) {
		return decode(ctx, pixels, layout, frame.Bounds.Dy(), interlaced, side)
	}
	return frame, nil
}

func (f file) layout(width int) (*shrink.RowLayout, error) {
	const gray, rgb, indexed, grayAlpha, rgba = 0, 2, 3, 4, 6
	colorType := f["IHDR"][9]
	l := &shrink.RowLayout{Width: width, Depth: int(f["IHDR"][8]), Colors: 1, Channels: 1}
	depths := []int{8, 16}
	switch colorType {
	case gray:
		depths = []int{1, 2, 4, 8, 16}
	case indexed:
		depths = []int{1, 2, 4, 8}
	case grayAlpha:
		l.Channels = 2
	case rgb:
		l.Colors, l.Channels = 3, 3
	case rgba:
		l.Colors, l.Channels = 3, 4
	default:
		depths = nil
	}
	if !slices.Contains(depths, l.Depth) || colorType == indexed && f["PLTE"] == nil {
		return nil, errors.New("bad color type, bit depth or palette")
	}
	l.Alpha = l.Channels > l.Colors
	transparency := f["tRNS"]
	hasTransparentColor := !l.Alpha && len(transparency) == 2*l.Colors
	switch {
	case colorType == indexed:
		l.Palette = indexedPalette(f["PLTE"], transparency)
	case l.Depth < 8:
		l.Palette = shrink.GrayPalette(l.Depth)
		if hasTransparentColor {
			l.Palette[transparency[1]][3] = 0
		}
	case hasTransparentColor && l.Depth == 16:
		l.Transparent = transparency
	case hasTransparentColor:
		for sample := range slices.Chunk(transparency, 2) {
			l.Transparent = append(l.Transparent, sample[1])
		}
	}
	return l, nil
}

// indexedPalette makes indexes past the last color opaque black, as browsers do.
func indexedPalette(colors, alphas []byte) *[256][4]uint8 {
	var palette [256][4]uint8
	for i := range palette {
		palette[i][3] = 255
		if 3*i+3 <= len(colors) {
			copy(palette[i][:3], colors[3*i:])
		}
		if i < len(alphas) {
			palette[i][3] = alphas[i]
		}
	}
	return &palette
}

// describeColors follows the order of precedence in the PNG specification, third edition.
func (f file) describeColors(s *format.Source) {
	if codes := f["cICP"]; codes != nil {
		s.Primaries, s.Transfer = int(codes[0]), int(codes[1])
		return
	}
	// The profile follows its name and the compression method.
	if _, compressed, found := bytes.Cut(f["iCCP"], []byte{0, 0}); found {
		s.Profile = inflate(compressed, icc.MaxProfileSize)
	}
	if f["sRGB"] != nil || f["gAMA"] == nil {
		return
	}
	const unit = 100_000.0
	// Writers mean sRGB when they say 2.2.
	if gamma := unit / float64(number(f["gAMA"], 0)); math.Abs(gamma-2.2) > 0.1 && gamma > 0.2 && gamma < 5 {
		s.Space.Gamma = gamma
	}
	if primaries := f["cHRM"]; primaries != nil {
		for i := range 8 {
			s.Space.Chromaticities[i/2][i%2] = float64(number(primaries, i)) / unit
		}
	}
}

// internationalText returns the text of an iTXt chunk, given what follows its keyword:
// a flag and a method for compression, a language, a translated keyword, and the text.
func internationalText(fields []byte) []byte {
	parts := bytes.SplitN(fields[min(2, len(fields)):], []byte{0}, 3)
	if len(parts) < 3 {
		return nil
	}
	if fields[0] == 1 {
		return inflate(parts[2], metadata.MaxXMP/8) // A small file must not cost much time.
	}
	return parts[2]
}

// inflate returns as much as it can, up to a limit. What is cut short fails to parse later.
func inflate(compressed []byte, limit int64) []byte {
	r, err := zlib.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil
	}
	data, _ := io.ReadAll(io.LimitReader(r, limit))
	return data
}
