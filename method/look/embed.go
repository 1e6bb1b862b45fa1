package look

import "github.com/huedex/huedex/method"

// Embed keeps the descriptor's own coordinates, so the nearest vectors are the best hits.
func (look) Embed(descriptor []byte, dst *method.Vector) {
	for i, value := range descriptor {
		dst[i] = coordinate(float64(value))
	}
}

// coordinate divides by a power of two, which loses nothing in 16 bits.
func coordinate(level float64) float32 { return float32(level-origin) / origin }

func (s *scorer) Aim() (target method.Vector, depth int) {
	for i, level := range s.Center {
		target[i] = coordinate(level)
	}
	return target, 200
}
