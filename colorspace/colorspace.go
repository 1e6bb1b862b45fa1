// Package colorspace converts between sRGB, HSV and OKLab, and names colors.
package colorspace

import "fmt"

// RGB is an sRGB color with 8 bits a channel.
type RGB struct{ R, G, B uint8 }

// Hex writes the color as #rrggbb.
func (c RGB) Hex() string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }
