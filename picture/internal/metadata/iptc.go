package metadata

import (
	"bytes"
	"encoding/binary"
)

// IPTCInResources returns the IPTC records among Photoshop's image resources, where a JPEG keeps them.
func IPTCInResources(resources []byte) []byte {
	const iptcID = 0x0404
	// A resource is "8BIM", an id, a name with its length, and a body with its size. Both are padded to even.
	for len(resources) >= 12 && bytes.HasPrefix(resources, []byte("8BIM")) {
		sizeAt := 6 + (int(resources[6])+2)&^1
		if sizeAt+4 > len(resources) {
			break
		}
		rest := resources[sizeAt+4:]
		size := int(min(int64(binary.BigEndian.Uint32(resources[sizeAt:])), int64(len(rest))))
		if binary.BigEndian.Uint16(resources[4:]) == iptcID {
			return rest[:size]
		}
		resources = rest[min(size+size&1, len(rest)):]
	}
	return nil
}

// applyIPTC reads the title and the keywords in records of the Information Interchange Model.
func (f *Facts) applyIPTC(records []byte) {
	const marker, objectName, keyword = 0x1c, 2<<8 | 5, 2<<8 | 25
	const extended = 1 << 15 // Only previews and sound are this long, and they come last.
	// A record is the marker, a number of two bytes, a size, and the value.
	for len(records) >= 5 && records[0] == marker {
		size := int(binary.BigEndian.Uint16(records[3:]))
		if size >= extended || 5+size > len(records) {
			break
		}
		switch value := records[5 : 5+size]; binary.BigEndian.Uint16(records[1:]) {
		case objectName:
			f.Title = storedText(value)
		case keyword:
			if len(f.Keywords) < maxKeywords {
				f.Keywords = append(f.Keywords, storedText(value))
			}
		}
		records = records[5+size:]
	}
	f.Keywords = distinct(f.Keywords)
}
