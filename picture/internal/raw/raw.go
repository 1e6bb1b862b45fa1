// Package raw reads a camera's RAW file by its largest embedded preview. It never
// touches the sensor data, which is nine tenths of the file.
package raw

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/huedex/huedex/picture/internal/format"
	"github.com/huedex/huedex/picture/internal/jpeg"
	"github.com/huedex/huedex/picture/internal/metadata"
	"github.com/huedex/huedex/picture/internal/shrink"
)

// Format is camera RAW of any maker.
var Format = format.Format{
	Name:  "raw",
	Title: "camera RAW",
	Extensions: ".3fr .arw .cr2 .cr3 .crw .dcr .dng .erf .fff .iiq .k25 .kdc .mef .mos .mrw .nef .nrw .orf .pef" +
		" .raf .rw2 .rwl .sr2 .srf .srw .x3f",
	Matches: func(head []byte) bool { return hasOwnMagic(head) || isTIFF(head) && holdsRAW(head) },
	Open:    open,
}

const (
	cr3Magic     = "????ftypcrx "
	rafMagic     = "FUJIFILMCCD-RAW"
	excerptMagic = "huedex RAW excerpt\x00"
	// headSize is how much of a file's start is hashed.
	headSize = 64 << 10
)

var (
	isTIFF      = format.Magic("II*\x00", "MM\x00*")
	hasOwnMagic = format.Magic(
		excerptMagic, cr3Magic, rafMagic,
		"II*\x00????CR\x02", "II????HEAPCCDR", // Canon
		"IIRO???\x00", "IIRS???\x00", "MMOR\x00", // Olympus
		"II*\x00????IIII", // Phase One
		"IIU\x00",         // Panasonic
		"FOVb",            // Sigma
		"\x00MRM",         // Minolta
	)
)

// Preview is a picture inside a RAW file.
type Preview struct {
	// Offset and Length give its place in the file.
	Offset, Length int64
	Width, Height  int
	// Uncompressed is set for plain RGB of 8 bits. All other previews are JPEG.
	Uncompressed bool
	// Facts are those of the RAW file, or empty where only the preview has them.
	Facts metadata.Facts
	// FileSize and HeadHash make the excerpts of two files differ, even if their previews are alike.
	FileSize int64
	HeadHash uint64
}

// Find returns the largest preview in a file of a size.
func Find(file metadata.File, size int64) (Preview, error) {
	s := search{file: file, size: size}
	var facts metadata.Facts
	head := file(0, headSize)
	switch {
	case format.StartsWith(head, cr3Magic):
		facts = s.inCR3()
	case format.StartsWith(head, rafMagic):
		s.offerJPEG(s.number(84, 4), s.number(88, 4))
	default:
		facts = s.inTIFF()
	}
	p := s.largest
	if p.Length == 0 && s.cutShort {
		return Preview{}, format.ErrCutShort
	}
	if p.Length == 0 {
		return Preview{}, format.Unsupported("camera RAW without a readable preview")
	}
	p.Facts, p.FileSize, p.HeadHash = facts, size, xxh3.Hash(head)
	return p, nil
}

// Header returns the bytes that, followed by the preview's own, make an excerpt:
// a small file that reads just as the whole RAW file does.
func (p Preview) Header() []byte {
	encoded, _ := json.Marshal(p) // Its dates have four digits, and nothing else can fail.
	return slices.Concat([]byte(excerptMagic), encoded, []byte{'\n'})
}

// IsExcerpt reports whether data starts with a [Preview.Header].
func IsExcerpt(data []byte) bool { return format.StartsWith(data, excerptMagic) }

// split returns the preview in a whole file or an excerpt, and its bytes.
func split(data []byte) (p Preview, stored []byte, err error) {
	if excerpt, ok := bytes.CutPrefix(data, []byte(excerptMagic)); ok {
		header, stored, _ := bytes.Cut(excerpt, []byte{'\n'})
		err = json.Unmarshal(header, &p)
		return p, stored, err
	}
	p, err = Find(metadata.InMemory(data), int64(len(data)))
	return p, data[p.Offset:][:p.Length], err
}

func open(data []byte, side int) (*format.Source, error) {
	p, stored, err := split(data)
	if err != nil {
		return nil, err
	}
	if p.Uncompressed {
		return openUncompressed(p, stored, side)
	}
	s, err := jpeg.Format.Open(stored, side)
	if err != nil {
		return nil, err
	}
	s.Facts = p.Facts.Or(s.Facts)
	s.FileSize = p.FileSize
	return s, nil
}

func openUncompressed(p Preview, rows []byte, side int) (*format.Source, error) {
	if p.Width <= 0 || len(rows)/3/p.Width < p.Height {
		return nil, errors.New("the preview has the wrong size")
	}
	layout := &shrink.RowLayout{Width: p.Width, Channels: 3, Colors: 3, Depth: 8}
	s := &format.Source{Width: p.Width, Height: p.Height, Memory: layout.Memory(), Facts: p.Facts}
	s.FileSize = p.FileSize
	s.Decode = func(ctx context.Context) (*shrink.Planes, error) {
		return layout.Reduce(ctx, p.Height, side, func() ([]uint8, error) {
			row := rows
			rows = rows[3*p.Width:]
			return row, nil
		})
	}
	return s, nil
}

// search is the state of a search for the largest preview.
type search struct {
	file    metadata.File
	size    int64
	largest Preview
	// cutShort is set when a preview lies past the end, as in a file that is still being copied.
	cutShort bool
}

// number reads a big-endian number of 4 or 8 bytes. It is 0 past the end, and never overflows a sum.
func (s *search) number(offset, size int64) (n int64) {
	for _, b := range s.file(offset, size) {
		n = n<<8 | int64(b)
	}
	return n & (1<<48 - 1)
}

// holds reports whether a stretch lies within the file.
func (s *search) holds(offset, length int64) bool {
	s.cutShort = s.cutShort || offset+length > s.size
	return offset+length <= s.size
}

func (s *search) offer(p Preview) {
	if s.holds(p.Offset, p.Length) && p.Width*p.Height > s.largest.Width*s.largest.Height {
		s.largest = p
	}
}

// offerJPEG considers a stretch of the file, unless it is no ordinary JPEG. Sensor data is often a lossless one.
func (s *search) offerJPEG(offset, length int64) {
	const baseline, progressive, scan = 0xc0, 0xc2, 0xda
	const maxSegments = 64
	if offset == 0 || !s.holds(offset, length) || string(s.file(offset, min(length, 2))) != "\xff\xd8" {
		return
	}
	at := offset + 2
	for range maxSegments {
		// A frame header has its marker, length, precision, height and width.
		header := s.file(at, 9)
		if len(header) < 9 || header[0] != 0xff || header[1] == scan {
			return
		}
		field := func(i int) int { return int(binary.BigEndian.Uint16(header[i:])) }
		if header[1] >= baseline && header[1] <= progressive && header[4] == 8 {
			s.offer(Preview{Offset: offset, Length: length, Width: field(7), Height: field(5)})
			return
		}
		at += 2 + int64(field(2))
	}
}
