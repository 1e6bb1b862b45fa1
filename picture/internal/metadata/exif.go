package metadata

import (
	"bytes"
	"cmp"
)

const (
	model             Tag = 272
	orientation       Tag = 274
	xmpPacket         Tag = 700
	rating            Tag = 18246
	iptcRecords       Tag = 33723
	dateTimeOriginal  Tag = 36867
	dateTimeDigitized Tag = 36868
	subsecondOriginal Tag = 37521
	colorSpace        Tag = 40961
	interopIFD        Tag = 40965
	interopIndex      Tag = 1
)

// Facts returns the facts in the directory of a picture, and in those that it refers to.
func (d Directory) Facts() Facts { return d.FactsWith(d.Child(ExifIFD)) }

// FactsWith is [Directory.Facts] for a file that keeps the EXIF directory, photo, somewhere else.
func (d Directory) FactsWith(photo Directory) Facts {
	facts := Facts{
		Taken:     cmp.Or(parseTime(photo.Bytes(dateTimeOriginal)), parseTime(photo.Bytes(dateTimeDigitized))),
		Subsecond: storedText(photo.Bytes(subsecondOriginal)),
		Camera:    cameraName(storedText(d.Bytes(Make)), storedText(d.Bytes(model))),
		Size:      len(photo.entries),
	}
	if turn := d.Int(orientation, 0); turn <= 8 {
		facts.Orientation = int(turn)
	}
	if stars := d.Int(rating, 0); stars <= 5 {
		facts.Rating = int(stars)
	}
	// An editor that converts to sRGB says so, but may leave the index as it was.
	const sRGB, adobeRGB = 1, 2
	space := photo.Int(colorSpace, 0)
	index := photo.Child(interopIFD).Bytes(interopIndex)
	facts.AdobeRGB = space == adobeRGB || space != sRGB && bytes.HasPrefix(index, []byte("R03"))
	facts.Add(d.Bytes(xmpPacket), d.Bytes(iptcRecords))
	return facts
}
