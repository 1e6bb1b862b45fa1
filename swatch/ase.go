package swatch

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/huedex/huedex/query"
)

// An Adobe Swatch Exchange file is big-endian:
//
//	file     "ASEF", version 1 and 0 in 2 bytes each, the number of blocks in 4, the blocks
//	block    its type in 2 bytes, the length of the rest in 4, the rest
//	color    a name, its model in 4 letters, a float32 for each channel, its kind in 2 bytes
//	name     the number of UTF-16 units in 2 bytes, and those, of which the last is 0
//
// The other blocks start a group, with its name, and end it.
const (
	aseSignature   = "ASEF"
	aseHeaderSize  = 12
	aseBlockHeader = 6
	aseColorBlock  = 1
	aseGroupBlock  = 0xc001
	// aseNormalKind is a color that is neither global nor a spot color.
	aseNormalKind = 2
)

var aseChannels = map[string]int{"RGB ": 3, "LAB ": 3, "CMYK": 4, "GRAY": 1}

func (l *List) readASE(data []byte, name string) error {
	damaged := fmt.Errorf("%s is a damaged ASE file, or one that was cut short", name)
	if len(data) < aseHeaderSize {
		return damaged
	}
	count := binary.BigEndian.Uint32(data[8:])
	group := ""
	for data = data[aseHeaderSize:]; count > 0; count-- {
		if len(data) < aseBlockHeader {
			return damaged
		}
		kind, length := binary.BigEndian.Uint16(data), binary.BigEndian.Uint32(data[2:])
		data = data[aseBlockHeader:]
		if uint64(length) > uint64(len(data)) {
			return damaged
		}
		label, rest := cutASEName(data[:length])
		switch {
		case kind == aseGroupBlock:
			group = label
		case kind != aseColorBlock:
			group = ""
		case !l.readASEColor(l.nameInGroup(group, label), rest):
			return damaged
		}
		data = data[length:]
	}
	return nil
}

// cutASEName returns the name that a block starts with, and the rest. Both are empty for a damaged block.
func cutASEName(block []byte) (name string, rest []byte) {
	if len(block) < 2 {
		return "", nil
	}
	units := make([]uint16, min(int(binary.BigEndian.Uint16(block)), len(block)))
	size, err := binary.Decode(block[2:], binary.BigEndian, units)
	if err != nil {
		return "", nil
	}
	return strings.TrimRight(string(utf16.Decode(units)), "\x00"), block[2+size:]
}

// nameInGroup puts the group before a name that is not enough alone, such as the 500 of Sea and of Sand.
func (l *List) nameInGroup(group, name string) string {
	if _, taken := l.positions[query.NameKey(name)]; taken || !strings.ContainsFunc(name, unicode.IsLetter) {
		return group + " " + name
	}
	return name
}

// readASEColor reads what follows a color's name, and reports whether it is sound.
func (l *List) readASEColor(name string, block []byte) bool {
	if len(block) < 4 {
		return false
	}
	model := strings.ToUpper(string(block[:4]))
	if aseChannels[model] == 0 {
		l.skip("%.60q is in the unknown color model %q", name, model)
		return true
	}
	v := make([]float32, aseChannels[model])
	if _, err := binary.Decode(block[4:], binary.BigEndian, v); err != nil {
		return false
	}
	percent := func(i int) float64 { return 100 * math.Min(math.Max(float64(v[i]), 0), 1) }
	var value string
	switch model {
	case "RGB ":
		value = fmt.Sprintf("rgb(%f%% %f%% %f%%)", percent(0), percent(1), percent(2))
	case "GRAY":
		value = fmt.Sprintf("rgb(%f%% %[1]f%% %[1]f%%)", percent(0))
	case "LAB ":
		value = fmt.Sprintf("lab(%f%% %f %f)", percent(0), v[1], v[2])
	default:
		value = fmt.Sprintf("cmyk(%f%% %f%% %f%% %f%%)", percent(0), percent(1), percent(2), percent(3))
		l.Inks++
	}
	color, err := query.ParseValue(value)
	l.add(name, color)
	return err == nil
}

// WriteASE writes an Adobe Swatch Exchange file of RGB colors.
func WriteASE(w io.Writer, names []query.Named) error {
	order := binary.BigEndian
	file := order.AppendUint32([]byte(aseSignature+"\x00\x01\x00\x00"), uint32(len(names)))
	for _, named := range names {
		units := utf16.Encode([]rune(named.Name + "\x00"))
		if len(units) > math.MaxUint16 {
			return fmt.Errorf("the name %.60q is too long", named.Name)
		}
		block := order.AppendUint16(nil, uint16(len(units)))
		for _, unit := range units {
			block = order.AppendUint16(block, unit)
		}
		block = append(block, "RGB "...)
		for _, level := range []uint8{named.Color.R, named.Color.G, named.Color.B} {
			block = order.AppendUint32(block, math.Float32bits(float32(level)/255))
		}
		block = order.AppendUint16(block, aseNormalKind)

		file = order.AppendUint16(file, aseColorBlock)
		file = order.AppendUint32(file, uint32(len(block)))
		file = append(file, block...)
	}
	_, err := w.Write(file)
	return err
}
