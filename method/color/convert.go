package color

import (
	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method/color/internal/palette"
)

// Version 1 had the same planes but for that of skin, and then the traits and nothing else.
const (
	version1      = 1
	version1Width = (planeCount-1)*slots + traitCount
)

func (colorMethod) Converts(version int) bool { return version == version1 }

func (colorMethod) Convert(_ int, old, dst []byte) {
	d := view(dst)
	*d = descriptor{}
	copy(d[:], old[:skinPlane*slots])
	copy(d[rgbPlanes*slots:], old[skinPlane*slots:version1Width])
	if d.plane(sharePlane)[backdropSlot] == 0 {
		return
	}
	// Version 1 did not mark skin, but took most of its salience.
	for slot, share := range d.plane(sharePlane)[:backdropSlot] {
		if share == 0 || 3*int(d.plane(saliencePlane)[slot]) > int(share)+2 {
			continue
		}
		c := d.polar(slot)
		hue := float64(c.hue) * 360 / 256
		if palette.IsSkinTone(colorspace.Polar{Lightness: float64(c.lightness), Chroma: float64(c.chroma), Hue: hue}) {
			d.plane(skinPlane)[slot] = isSkin
		}
	}
}

// IsConverted reports whether a descriptor was made from an older one, and would be better made from its picture.
func IsConverted(descriptor []byte) bool {
	d := view(descriptor)
	_, listed := d.entry(listOffset)
	return listed == 0 && d.plane(sharePlane)[0] > 0
}
