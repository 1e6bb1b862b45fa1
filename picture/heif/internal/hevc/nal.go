package hevc

import (
	"bytes"

	"github.com/huedex/huedex/picture/heif/internal/bitstream"
)

// The types of NAL units (table 7-1). Those up to nalCRA hold slices. The intra random access points (IRAP)
// among them include the instantaneous decoding refresh (IDR) and the clean random access (CRA).
const (
	nalFirstIRAP      = 16
	nalIDRWithLeading = 19
	nalIDR            = 20
	nalCRA            = 21
	nalSPS            = 33
	nalPPS            = 34
)

// nalType returns -1 for a NAL unit of a further layer, such as a second view.
func nalType(nal []byte) int {
	if len(nal) < 2 || nal[0]&1 != 0 || nal[1]>>3 != 0 {
		return -1
	}
	return int(nal[0] >> 1 & 63)
}

// rbspOf returns the raw byte sequence payload (RBSP): what follows the header, without emulation prevention bytes.
func rbspOf(nal []byte) *bitstream.Reader {
	return &bitstream.Reader{Data: bytes.ReplaceAll(nal[2:], []byte{0, 0, 3}, []byte{0, 0})}
}
