package jpeg

import (
	"bytes"
	"encoding/binary"
)

// The markers of ITU-T T.81, table B.1.
const (
	markerSOF0  = 0xc0
	markerSOF2  = 0xc2
	markerDHT   = 0xc4
	markerJPG   = 0xc8
	markerDAC   = 0xcc
	markerSOF15 = 0xcf
	markerRST0  = 0xd0
	markerRST7  = 0xd7
	markerSOI   = 0xd8
	markerEOI   = 0xd9
	markerSOS   = 0xda
	markerDQT   = 0xdb
	markerDNL   = 0xdc
	markerDRI   = 0xdd
	markerDHP   = 0xde
	markerAPP0  = 0xe0
	markerAPP1  = 0xe1
	markerAPP2  = 0xe2
	markerAPP13 = 0xed
	markerAPP14 = 0xee
	markerSOF55 = 0xf7
)

func isRestart(marker byte) bool { return marker >= markerRST0 && marker <= markerRST7 }

func isFrame(marker byte) bool {
	isOther := marker == markerDHT || marker == markerJPG || marker == markerDAC
	return marker >= markerSOF0 && marker <= markerSOF15 && !isOther
}

// segments is the unread part of a file.
type segments []byte

// next returns the next marker that has a body. It passes over stray bytes and
// entropy-coded data. The end of the data, even within a body, reads as EOI.
func (s *segments) next() (marker byte, body []byte) {
	for {
		rest := (*s)[findMarker(*s):]
		if len(rest) < 4 || rest[1] == markerEOI || rest[1] == markerSOI {
			return markerEOI, nil
		}
		marker = rest[1]
		length := int(binary.BigEndian.Uint16(rest[2:]))
		if marker < markerSOF0 || isRestart(marker) || length < 2 {
			*s = rest[2:]
			continue
		}
		if 2+length > len(rest) {
			return markerEOI, nil
		}
		*s = rest[2+length:]
		return marker, rest[4 : 2+length]
	}
}

// findMarker returns the offset of the first 0xFF that is neither stuffed nor fill, or len(data).
func findMarker(data []byte) int {
	for at := 0; ; at++ {
		i := bytes.IndexByte(data[at:], 0xff)
		at += i
		if i < 0 || at+1 == len(data) {
			return len(data)
		}
		if data[at+1] != 0 && data[at+1] != 0xff {
			return at
		}
	}
}
