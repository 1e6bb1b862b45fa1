package metadata

import (
	"bytes"
	"time"
)

const (
	orientation       Tag = 274
	exifIFD           Tag = 34665
	dateTimeOriginal  Tag = 36867
	dateTimeDigitized Tag = 36868
	colorSpace        Tag = 40961
	interopIFD        Tag = 40965
	interopIndex      Tag = 1
)

// Facts is what an EXIF block says about its picture.
type Facts struct {
	// Orientation is 1 to 8, or 0 when unknown.
	Orientation int
	// Taken is the camera's wall clock, given as UTC. It is zero when unknown.
	Taken time.Time
	// AdobeRGB is set for a DCF option file, which cameras write without a profile.
	AdobeRGB bool
}

// Read returns the facts in an EXIF block.
func Read(block []byte) Facts {
	return First(InMemory(bytes.TrimPrefix(block, []byte("Exif\x00\x00")))).Facts()
}

// Facts returns the facts in the directory of a picture, and in those that it refers to.
func (d Directory) Facts() (facts Facts) {
	if o := d.Int(orientation, 0); o <= 8 {
		facts.Orientation = int(o)
	}
	photo := d.At(d.Int(exifIFD, 0))
	if facts.Taken = parseTime(photo.Bytes(dateTimeOriginal)); facts.Taken.IsZero() {
		facts.Taken = parseTime(photo.Bytes(dateTimeDigitized))
	}
	// An editor that converts to sRGB says so, but may leave the index as it was.
	const sRGB, adobeRGB = 1, 2
	space := photo.Int(colorSpace, 0)
	index := photo.At(photo.Int(interopIFD, 0)).Bytes(interopIndex)
	facts.AdobeRGB = space == adobeRGB || space != sRGB && bytes.HasPrefix(index, []byte("R03"))
	return facts
}

// parseTime reads "2006:01:02 15:04:05", whatever the separators.
func parseTime(text []byte) time.Time {
	if len(text) < len(time.DateTime) {
		return time.Time{}
	}
	clean := [len(time.DateTime)]byte(text)
	clean[4], clean[7], clean[10], clean[13], clean[16] = '-', '-', ' ', ':', ':'
	taken, _ := time.Parse(time.DateTime, string(clean[:])) // An unset clock is blanks or zeros.
	return taken
}
