package heifbox

import (
	"encoding/binary"
	"image"
	"slices"
	"strings"
)

// Bare returns a HEIC file that holds one coded picture and says nothing of its
// colors or orientation, so that a decoder gives the samples as they are. It
// declares full chroma, which libheif makes anyway and would otherwise halve again.
func Bare(config []byte, size image.Point, gray bool, coded []byte) []byte {
	const zero, one, itemID = "\x00\x00\x00\x00", "\x00\x01", "\x00\x01"
	channels := "\x01\x08"
	const chromaField, fullChroma = 16, 3
	if !gray && len(config) > chromaField {
		channels = "\x03\x08\x08\x08"
		config = slices.Clone(config)
		config[chromaField] |= fullChroma
	}
	properties := box("ipco",
		box("hvcC", string(config)), box("ispe", zero, number(size.X), number(size.Y)), box("pixi", zero, channels))
	meta := func(codedAt int) string {
		return box("meta", zero,
			box("hdlr", zero, zero, "pict", zero, zero, zero, "\x00"),
			box("pitm", zero, itemID),
			box("iloc", zero, "\x44\x00", one, itemID, "\x00\x00", one, number(codedAt), number(len(coded))),
			box("iinf", zero, one, box("infe", "\x02\x00\x00\x00", itemID, "\x00\x00", "hvc1\x00")),
			box("iprp", properties, box("ipma", zero, number(1), itemID, "\x03\x81\x02\x03")))
	}
	ftyp := box("ftyp", "heic", zero, "mif1heic")
	mdat := number(8+len(coded)) + "mdat"
	return append([]byte(ftyp+meta(len(ftyp)+len(meta(0))+len(mdat))+mdat), coded...)
}

// MergeAssociations returns the file with one ipma box in place of several of the
// same version, which early AVIF encoders wrote and libavif refuses. Nothing else moves.
func MergeAssociations(file []byte) []byte {
	// associations returns what follows the ipco box.
	associations := func(file []byte) reader {
		meta := reader{data: file}.find("meta")
		meta.versionAndFlags()
		iprp := meta.find("iprp")
		iprp.bytes(iprp.uint(4) - 4)
		return *iprp
	}
	var version string
	var entries []byte
	var boxes, count int
	r := associations(file)
	for kind, ipma := range r.boxes() {
		own := string(ipma.bytes(4))
		if kind != "ipma" || boxes > 0 && own != version {
			return file
		}
		version = own
		boxes++
		count += ipma.uint(4)
		entries = append(entries, ipma.data...)
	}
	if boxes < 2 {
		return file
	}
	file = slices.Clone(file)
	space := associations(file).data
	copy(space, number(len(space))+"ipma"+version+number(count)+string(entries))
	return file
}

// KeepFirstFrame cuts each track of a file, in place, to one frame that lasts one tick.
func KeepFirstFrame(file []byte) {
	// The fields are the counts of chunks and of samples in the first, and the first duration.
	fields := map[string]int{"stco": 4, "co64": 4, "stsc": 12, "stts": 12}
	for _, track := range (reader{data: file}).find("moov").boxes() {
		for kind, table := range track.find("mdia", "minf", "stbl").boxes() {
			if at := fields[kind]; at > 0 && at < len(table.data) {
				copy(table.data[at:], number(1))
			}
		}
	}
}

func box(kind string, fields ...string) string {
	body := strings.Join(fields, "")
	return number(8+len(body)) + kind + body
}

func number(n int) string { return string(binary.BigEndian.AppendUint32(nil, uint32(n))) }
