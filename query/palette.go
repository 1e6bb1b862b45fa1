package query

import "github.com/huedex/huedex/colorspace"

// Palette is a named set of colors, such as earth tones. A picture answers it by keeping to them.
type Palette struct {
	Name string
	// Colors are two families of four. The best pictures have some of both.
	Colors [8]colorspace.RGB
}

func (p Palette) valid() bool    { return p.Name != "" }
func (p Palette) String() string { return p.Name }

// newPalette takes colors as 0xRRGGBB.
func newPalette(name string, colors [8]uint32) Palette {
	p := Palette{Name: name}
	for i, c := range colors {
		p.Colors[i] = colorspace.RGB{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c)}
	}
	return p
}

// Palettes returns the named palettes. Indexes keep bounds for these, so a change
// to one needs a new accelerator version of the method color.
func Palettes() []Palette {
	return []Palette{
		earthTones, jewelTones, neutrals, springColors, summerColors, autumnColors, winterColors, sunsetColors,
	}
}

// The named palettes. Their colors are model-labeled.
var (
	earthTones = newPalette("earth tones",
		[8]uint32{0x7a5230, 0xb5623c, 0x4e3826, 0x9a6a40, 0xc19a6b, 0xb98a35, 0x6b6b35, 0x8a8a5c})
	jewelTones = newPalette("jewel tones",
		[8]uint32{0x0b7a4b, 0x123f9c, 0x0a6a78, 0x2a2080, 0x9b1230, 0x62278c, 0x8c1560, 0xb98010})
	neutrals = newPalette("neutrals",
		[8]uint32{0xd8c9b0, 0xf1ebdf, 0xb9b7b3, 0xbfa88a, 0xa39382, 0x85837f, 0x6b5d50, 0x45433f})
	springColors = newPalette("spring colors",
		[8]uint32{0x8cc850, 0xb5e3a5, 0xa5d5f2, 0x6db54a, 0xf6b3cb, 0xf7e36b, 0xc5aae6, 0xee82b0})
	summerColors = newPalette("summer colors",
		[8]uint32{0x25bdd0, 0x3c9fe8, 0x52bd45, 0x7cc8ee, 0xffd52e, 0xff7560, 0xf5479b, 0xff9a26})
	autumnColors = newPalette("autumn colors",
		[8]uint32{0xd0701c, 0xd9a226, 0xb57a2a, 0xe38f30, 0xa8431a, 0x8a2a1c, 0x74461f, 0x7d7028})
	winterColors = newPalette("winter colors",
		[8]uint32{0xeef3f8, 0xc3d8ec, 0xb4bec9, 0x8fb0d2, 0x5f7fa5, 0x7d8996, 0x24385c, 0x24453f})
	sunsetColors = newPalette("sunset colors",
		[8]uint32{0xf47b20, 0xfbb040, 0xffd37a, 0xf08a6c, 0xdc4526, 0xd65a80, 0x7a4585, 0xa8481e})
)
