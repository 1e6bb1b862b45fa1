package main

import (
	"math"

	"github.com/huedex/huedex/colorspace"
)

// anchors correct the table where it departs from common use: it calls CSS's
// mediumblue purple, saddlebrown orange, olive yellow and slategray blue. They are
// model-labeled, mostly after the colors' CSS names, and some only hold a neighboring
// border in place.
var anchors = [colorspace.NameCount][]uint32{
	colorspace.Red:    {0xff0000, 0x800000},
	colorspace.Green:  {0x808000, 0x556b2f, 0x0c300c},
	colorspace.Blue:   {0x0000ff, 0x0000cd, 0x2434ec, 0x1c28b4, 0x4060e0, 0x191970, 0x141c38},
	colorspace.Purple: {0x4b0082, 0x8a2be2},
	colorspace.Brown:  {0x8b4513, 0xa0522d, 0x5c3317, 0x3b2314, 0x8b5a2b, 0xa87444},
	colorspace.Black:  {0x000000, 0x141414},
	colorspace.Gray:   {0x505050, 0xc0c0c0, 0x708090, 0x88807a},
	colorspace.White:  {0xffffff},
}

// anchorReach is the distance in OKLab at which an anchor's pull has fallen to 1/e.
const anchorReach = 0.028

// pullTowardAnchors adds weight to the names of nearby anchors.
func pullTowardAnchors(c colorspace.OKLab, target *[colorspace.NameCount]float64) {
	for name, colors := range anchors {
		for _, hex := range colors {
			anchor := colorspace.RGB{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex)}.OKLab()
			// Names change more slowly with lightness than with hue.
			anchor.L = c.L + (anchor.L-c.L)/2
			distance := c.DeltaE(anchor) / anchorReach
			if name >= int(colorspace.Black) {
				distance = math.Hypot(distance, 2*max(0, c.Chroma()-anchor.Chroma())/anchorReach)
			}
			target[name] += 8 * math.Exp(-distance*distance)
		}
	}
}
