// Package colorspace converts between sRGB, HSV and OKLab, and names colors.
package colorspace

import (
	"fmt"

	"github.com/lucasb-eyer/go-colorful"
)

// RGB is an sRGB color with 8 bits a channel.
type RGB struct{ R, G, B uint8 }

// Hex writes the color as #rrggbb.
func (c RGB) Hex() string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// CIEDE2000 is the difference between two colors by the CIE's formula of 2000. About 1 can just be
// seen, and black and white are 100 apart.
func (c RGB) CIEDE2000(other RGB) float64 { return 100 * c.unit().DistanceCIEDE2000(other.unit()) }

func (c RGB) unit() colorful.Color {
	return colorful.Color{R: float64(c.R) / 255, G: float64(c.G) / 255, B: float64(c.B) / 255}
}
