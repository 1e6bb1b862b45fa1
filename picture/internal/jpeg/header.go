package jpeg

import (
	"bytes"
	"context"
	"encoding/binary"
	"slices"

	"github.com/huedex/huedex/picture/internal/format"
	"github.com/huedex/huedex/picture/internal/metadata"
	"github.com/huedex/huedex/picture/internal/shrink"
)

// Format is JPEG.
var Format = format.Format{
	Name:       "jpeg",
	Title:      "JPEG",
	Extensions: ".jpg .jpeg .jpe .jfif",
	Matches:    format.Magic("\xff\xd8\xff"),
	Open:       openSource,
}

func openSource(data []byte, side int) (*format.Source, error) {
	f, err := Open(data)
	if err != nil {
		return nil, err
	}
	return &format.Source{
		Width: f.Width, Height: f.Height,
		Memory:   f.Memory(shrink.Fit(f.Width, f.Height, side)),
		Facts:    f.Metadata.Facts(),
		Encoding: format.Encoding{Quantization: f.quantization()},
		Profile:  f.Profile(),
		Decode:   func(ctx context.Context) (*shrink.Planes, error) { return f.Decode(ctx, side) },
	}, nil
}

// FormatError says how a file is damaged.
type FormatError string

func (e FormatError) Error() string { return string(e) }

// colorModel is what a file's components mean.
type colorModel int

const (
	modelGray colorModel = iota
	modelYCbCr
	modelRGB
	modelCMYK
	modelYCCK
)

const maxComponents = 4

// sampling is a component as the frame header declares it.
type sampling struct {
	id, quantizer byte
	// h and v count the component's blocks across and down an MCU.
	h, v int
}

// File is a JPEG whose header has been read. It refers to the file's bytes.
type File struct {
	// Width and Height are as stored, before any EXIF orientation.
	Width, Height int
	Metadata      metadata.Blocks

	afterSOI    segments
	components  []sampling
	maxH, maxV  int
	progressive bool
	restarts    bool
	model       colorModel
	// profile holds the ICC segments: a number from 1, their count, then a part.
	profile [][]byte
	// quantizers holds the DQT segments before the first scan.
	quantizers [][]byte
}

// Open reads a file's header, up to the first scan.
func Open(data []byte) (*File, error) {
	if !bytes.HasPrefix(data, []byte{0xff, markerSOI}) {
		return nil, FormatError("no start marker")
	}
	f := &File{afterSOI: data[2:]}
	var jfif bool
	var adobe []byte
	for rest := f.afterSOI; ; {
		marker, body := rest.next()
		switch {
		case marker == markerEOI:
			return nil, errNoPixels
		case marker == markerDHP:
			return nil, format.Unsupported("hierarchical JPEG")
		case marker == markerSOF55:
			return nil, format.Unsupported("JPEG-LS")
		case isFrame(marker) && f.components == nil:
			if err := f.readFrame(marker, body); err != nil {
				return nil, err
			}
		case marker == markerAPP0 && bytes.HasPrefix(body, []byte("JFIF\x00")):
			jfif = true
		case marker == markerAPP1 || marker == markerAPP13:
			f.readMetadata(body)
		case marker == markerDQT:
			f.quantizers = append(f.quantizers, body)
		case marker == markerAPP2 && len(body) >= 14 && bytes.HasPrefix(body, []byte("ICC_PROFILE\x00")):
			f.profile = append(f.profile, body[12:])
		case marker == markerAPP14 && len(body) >= 12 && bytes.HasPrefix(body, []byte("Adobe")):
			adobe = body
		case marker == markerDRI:
			f.restarts = true
		case marker == markerSOS:
			if f.components == nil {
				return nil, FormatError("no frame header")
			}
			if f.Height == 0 {
				f.Height = lateHeight(rest)
			}
			if f.Width == 0 || f.Height == 0 {
				return nil, FormatError("the size is zero")
			}
			f.model = f.colorModel(jfif, adobe)
			return f, nil
		}
	}
}

// readMetadata keeps the first segment of each kind.
func (f *File) readMetadata(body []byte) {
	if format.StartsWith(body, "Exif\x00?") && f.Metadata.Exif == nil {
		f.Metadata.Exif = body[6:]
	}
	if packet, ok := bytes.CutPrefix(body, []byte("http://ns.adobe.com/xap/1.0/\x00")); ok && f.Metadata.XMP == nil {
		f.Metadata.XMP = packet
	}
	if resources, ok := bytes.CutPrefix(body, []byte("Photoshop 3.0\x00")); ok && f.Metadata.IPTC == nil {
		f.Metadata.IPTC = metadata.IPTCInResources(resources)
	}
}

// quantization returns the steps of the first component, row by row.
func (f *File) quantization() []uint16 {
	var tables quantizers
	for _, body := range f.quantizers {
		_ = tables.read(body) // Decoding reports a bad table.
	}
	// A table is stored along its diagonals, alternately up and down.
	stored := tables[f.components[0].quantizer][:]
	steps := make([]uint16, 64)
	for diagonal := range 15 {
		for i := max(0, diagonal-7); i <= min(diagonal, 7); i++ {
			row, column := i, diagonal-i
			if diagonal%2 == 0 {
				row, column = column, row
			}
			steps[8*row+column] = stored[0]
			stored = stored[1:]
		}
	}
	return steps
}

// lateHeight returns the height that a DNL segment gives after the first scan, or 0.
func lateHeight(rest segments) int {
	if marker, body := rest.next(); marker == markerDNL && len(body) == 2 {
		return int(binary.BigEndian.Uint16(body))
	}
	return 0
}

func (f *File) readFrame(marker byte, body []byte) error {
	switch {
	case marker&4 != 0:
		return format.Unsupported("hierarchical JPEG")
	case marker&3 == 3:
		return format.Unsupported("lossless JPEG")
	case marker&8 != 0:
		return format.Unsupported("arithmetic JPEG")
	case len(body) < 6 || len(body) < 6+3*int(body[5]):
		return FormatError("short frame header")
	case body[0] == 12:
		return format.Unsupported("12-bit JPEG")
	case body[0] != 8:
		return FormatError("bad sample precision")
	case body[5] != 1 && body[5] != 3 && body[5] != 4:
		return format.Unsupported("JPEG that is not gray, RGB or CMYK")
	}
	f.progressive = marker == markerSOF2
	f.Height, f.Width = int(binary.BigEndian.Uint16(body[1:])), int(binary.BigEndian.Uint16(body[3:]))
	f.components = make([]sampling, body[5])
	for i := range f.components {
		field := body[6+3*i:]
		c := sampling{id: field[0], h: int(field[1] >> 4), v: int(field[1] & 15), quantizer: field[2]}
		if c.h < 1 || c.h > 4 || c.v < 1 || c.v > 4 || c.quantizer > 3 {
			return FormatError("bad component in the frame header")
		}
		if len(f.components) == 1 {
			c.h, c.v = 1, 1
		}
		f.components[i] = c
		f.maxH, f.maxV = max(f.maxH, c.h), max(f.maxV, c.v)
	}
	return nil
}

// colorModel guesses as libjpeg does, since the standard leaves color to JFIF and Adobe's marker.
func (f *File) colorModel(jfif bool, adobe []byte) colorModel {
	c := f.components
	transformed := adobe != nil && adobe[11] != 0
	switch {
	case len(c) == 1:
		return modelGray
	case len(c) == 4 && transformed:
		return modelYCCK
	case len(c) == 4:
		return modelCMYK
	case jfif || transformed:
		return modelYCbCr
	case adobe != nil || c[0].id == 'R' && c[1].id == 'G' && c[2].id == 'B':
		return modelRGB
	}
	return modelYCbCr
}

// SetYCbCr overrides the guess at whether the components are YCbCr, for a JPEG inside
// a file that says so itself. Components of unequal size can be nothing else.
func (f *File) SetYCbCr(yCbCr bool) {
	if len(f.components) == 3 {
		f.model = modelRGB
		if last := f.components[2]; yCbCr || last.h < f.maxH || last.v < f.maxV {
			f.model = modelYCbCr
		}
	}
}

// Components is 1 for gray, 3 for color and 4 for CMYK.
func (f *File) Components() int { return len(f.components) }

// Profile assembles the ICC profile. It is nil if there is none, or a part is missing.
func (f *File) Profile() []byte {
	parts := slices.SortedFunc(slices.Values(f.profile), func(a, b []byte) int { return int(a[0]) - int(b[0]) })
	var profile []byte
	for i, part := range parts {
		if int(part[0]) != i+1 || int(part[1]) != len(parts) {
			return nil
		}
		profile = append(profile, part[2:]...)
	}
	return profile
}
