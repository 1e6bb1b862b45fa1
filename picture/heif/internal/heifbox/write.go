package heifbox

import (
	"encoding/binary"
	"slices"
)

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

func number(n int) string { return string(binary.BigEndian.AppendUint32(nil, uint32(n))) }
