package look

func (look) Dimensions() int { return axes }

// Embed keeps the descriptor's own coordinates, so the nearest vectors are the best hits.
func (look) Embed(descriptor []byte, dst []float32) {
	for i, level := range descriptor {
		dst[i] = coordinate(float32(level))
	}
}

// coordinate divides by a power of two, which loses nothing in 16 bits.
func coordinate(level float32) float32 { return (level - origin) / origin }

func (s *scorer) Aim() (target []float32, depth int) {
	for _, level := range s.Center {
		target = append(target, coordinate(float32(level)))
	}
	return target, 200
}
