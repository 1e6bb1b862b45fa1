package picture_test

import (
	"encoding/binary"
	"fmt"
	"slices"
	"testing"

	"github.com/huedex/huedex/picture"
)

// bmpOf makes a file with a palette or masks in table.
func bmpOf(width, height, depth, compression int, table []uint32, pixels string) []byte {
	size := 54 + 4*len(table)
	fields := []uint32{
		uint32(size + len(pixels)),
		0,
		uint32(size),
		40,
		uint32(width),
		uint32(height),
		uint32(1 | depth<<16),
		uint32(compression),
		0,
		0,
		0,
		0,
		0,
	}
	data, _ := binary.Append([]byte("BM"), binary.LittleEndian, slices.Concat(fields, table))
	return append(data, pixels...)
}

// redLevels is a palette whose colors have 10 times their index of red.
var redLevels = []uint32{0, 10 << 16, 20 << 16, 30 << 16}

var rareBMPs = map[string][]byte{
	// The bottom row has a run that is too long, and the top one a skip and three literal pixels.
	"[0 10 20 30 20 20 20 20] [0 255 255 255 255 255 255 255]": bmpOf(
		4,
		2,
		8,
		1,
		redLevels,
		"\x09\x02\x00\x00\x00\x02\x01\x00\x00\x03\x01\x02\x03\x00\x00\x01",
	),
	"[30 20 10 0 30 10 20 10 20 10] []": bmpOf(
		5,
		2,
		4,
		2,
		redLevels,
		"\x05\x12\x00\x00\x00\x05\x32\x10\x30\x00",
	),
	"[132 255] []": bmpOf(1, 2, 16, 0, nil, "\x00\x7c..\x00\x40.."),
	"[255 132] []": bmpOf(
		1,
		-2,
		16,
		3,
		[]uint32{0xf800, 0x7e0, 0x1f},
		"\x00\xf8..\x00\x80..",
	),
	"[128] []": bmpOf(
		1,
		1,
		32,
		3,
		[]uint32{0x3ff << 20, 0x3ff << 10, 0x3ff},
		"\x00\x00\x00\x20",
	),
}

func TestRunsAndMasksOfBMP(t *testing.T) {
	for want, data := range rareBMPs {
		if p, _ := decode(t, data, 0); fmt.Sprintf("%d %d", p.R, p.A) != want {
			t.Errorf("red and alpha are %d %d, want %s", p.R, p.A, want)
		}
		if _, _, err := decoder.Decode(t.Context(), data[:len(data)-4], 0); !picture.IsFault(err) {
			t.Errorf("%s, cut short: %v", want, err)
		}
	}
}
