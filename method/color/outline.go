package color

import (
	"math"

	"github.com/huedex/huedex/colorspace"
)

// An outline has the shares of the basic names, of grays by lightness, of dull colors by hue and
// lightness, and of vivid ones by hue. Then comes the lightness down the middle of the grid.
const (
	grayAxes    = int(colorspace.NameCount)
	dullAxes    = grayAxes + 5
	vividAxes   = dullAxes + 4*3
	layoutAxes  = vividAxes + 6
	outlineAxes = layoutAxes + gridSide
)

// outline writes the point by which a picture is stored with similar ones. It affects speed alone.
func (d *descriptor) outline(outline []uint16) {
	const grayChroma, dullChroma = 0.027 * chromaScale, 0.076 * chromaScale
	var shares [layoutAxes]int
	clear(outline)
	for slot, share := range d.plane(sharePlane) {
		lightness, hue := int(d.plane(lightnessPlane)[slot]), int(d.plane(huePlane)[slot])
		axis := vividAxes + hue*6/256
		if chroma := float64(d.plane(chromaPlane)[slot]); chroma < grayChroma {
			axis = grayAxes + lightness*5/256
		} else if chroma < dullChroma {
			axis = dullAxes + hue*4/256*3 + max(lightness-40, 0)*3/216
		}
		shares[axis] += int(share)
		shares[d.plane(firstNamePlane)[slot]>>4] += int(share)
		for band := range gridSide {
			plane, shift := coverNibble(band*gridSide + 1)
			outline[layoutAxes+band] += uint16(int(d.plane(plane)[slot]>>shift&15) * lightness * 12)
		}
	}
	for axis, share := range shares {
		outline[axis] = uint16(math.MaxUint16 * math.Sqrt(float64(min(share, wholeShare))/wholeShare))
	}
}
