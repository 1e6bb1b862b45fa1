package raw

import (
	"bytes"

	"github.com/huedex/huedex/picture/internal/metadata"
)

const (
	jpegOffset        metadata.Tag = 513
	jpegLength        metadata.Tag = 514
	makerNote         metadata.Tag = 37500
	previewColorSpace metadata.Tag = 50970

	panasonicPreview      metadata.Tag = 0x2e
	panasonicLargePreview metadata.Tag = 0x127

	olympusSettings      metadata.Tag = 0x2020
	olympusPreviewOffset metadata.Tag = 0x101
	olympusPreviewLength metadata.Tag = 0x102
)

// maxDirectories bounds a chain of directories, which may be a loop, and the children of each.
const maxDirectories = 8

// holdsRAW reports whether the start of a TIFF file is that of a camera's RAW file.
func holdsRAW(head []byte) bool {
	first := metadata.First(metadata.InMemory(head))
	if first.Has(metadata.DNGVersion) {
		return true
	}
	for _, dir := range withChildren(first) {
		if isSensorData(dir) {
			return true
		}
	}
	isPreview := first.Int(metadata.NewSubfileType, 0)&1 != 0 || !first.Has(metadata.ImageWidth)
	return isPreview && first.Has(metadata.Make)
}

func withChildren(dir metadata.Directory) []metadata.Directory {
	all := []metadata.Directory{dir}
	children := dir.Values(metadata.SubIFDs)
	for i := range min(children.Len(), maxDirectories) {
		all = append(all, dir.At(children.Int(i)))
	}
	return all
}

func isSensorData(dir metadata.Directory) bool {
	const colorFilterArray, linearRAW = 32803, 34892
	photometric := dir.Int(metadata.Photometric, 0)
	return photometric == colorFilterArray || photometric == linearRAW
}

// inTIFF searches the formats that are made of TIFF directories: DNG, CR2, NEF, ARW, ORF, RW2, PEF and their kin.
func (s *search) inTIFF() metadata.Facts {
	first := metadata.First(s.file)
	facts := first.Facts()
	chain := first
	for range maxDirectories {
		for _, dir := range withChildren(chain) {
			before := s.largest.Offset
			s.inDirectory(dir)
			if first.Has(metadata.DNGVersion) && s.largest.Offset != before {
				// A converter makes its own previews, whatever the camera was set to.
				const adobeRGB = 3
				facts.AdobeRGB = dir.Int(previewColorSpace, 0) == adobeRGB
			}
		}
		chain = chain.Next()
	}
	s.offerJPEG(first.Place(panasonicPreview))
	s.offerJPEG(first.Place(panasonicLargePreview))
	s.inOlympusNote(first.Child(metadata.ExifIFD))
	return facts
}

func (s *search) inDirectory(dir metadata.Directory) {
	// The other kinds are masks, depth maps, gain maps and previews of other edits.
	const reducedPicture = 1
	if isSensorData(dir) || dir.Int(metadata.NewSubfileType, 0) > reducedPicture {
		return
	}
	s.offerJPEG(dir.Int(jpegOffset, 0), dir.Int(jpegLength, 0))
	offsets, sizes := dir.Values(metadata.StripOffsets), dir.Values(metadata.StripByteCounts)
	const uncompressed, rgb = 1, 2
	if dir.Int(metadata.Compression, uncompressed) != uncompressed {
		if offsets.Len() == 1 {
			s.offerJPEG(offsets.Int(0), sizes.Int(0))
		}
		return
	}
	p := Preview{
		Offset: offsets.Int(0), Uncompressed: true,
		Width:  int(dir.Int(metadata.ImageWidth, 0) & 0xffff),
		Height: int(dir.Int(metadata.ImageLength, 0) & 0xffff),
	}
	for i := 0; i < offsets.Len() && offsets.Int(i) == p.Offset+p.Length; i++ {
		p.Length += sizes.Int(i)
	}
	// The length tells 8 bits from more, and that the strips follow one another.
	isRGB := dir.Int(metadata.Photometric, 0) == rgb && dir.Int(metadata.PlanarConfig, 1) == 1
	if isRGB && p.Length == 3*int64(p.Width)*int64(p.Height) {
		s.offer(p)
	}
}

// inOlympusNote searches the maker note of an ORF file, which has a label and then a directory.
func (s *search) inOlympusNote(photo metadata.Directory) {
	start, _ := photo.Place(makerNote)
	label := s.file(start, 10)
	// In all but the oldest kind, offsets count from the start of the note.
	base := start
	var labelSize int64
	switch {
	case bytes.HasPrefix(label, []byte("OLYMP\x00")):
		base, labelSize = 0, 8
	case bytes.HasPrefix(label, []byte("OLYMPUS\x00")):
		labelSize = 12
	case bytes.HasPrefix(label, []byte("OM SYSTEM\x00")):
		labelSize = 16
	default:
		return
	}
	photo.File = func(offset, length int64) []byte { return s.file(base+offset, length) }
	note := photo.At(start - base + labelSize)
	// The settings are a directory that the field either points to or holds.
	settingsAt, length := note.Place(olympusSettings)
	if length == 0 {
		settingsAt = note.Int(olympusSettings, 0)
	}
	settings := note.At(settingsAt)
	s.offerJPEG(base+settings.Int(olympusPreviewOffset, 0), settings.Int(olympusPreviewLength, 0))
}
