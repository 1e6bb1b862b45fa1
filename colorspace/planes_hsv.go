package colorspace

import "github.com/huedex/huedex/internal/kernel"

// ToHSV converts planes of sRGB to planes of hue in [0, 2), saturation and value,
// all of one length. Each result is the float32 nearest to the exact ratio.
func ToHSV(h, s, v []float32, red, green, blue []uint8) { kernel.HSV(h, s, v, red, green, blue) }
