package quantize

// Shares makes a histogram again, in place, of one that feedback has moved: no
// share is negative, and they sum to 1.
func Shares(moved []float64) []float64 {
	total := 0.0
	for i, share := range moved {
		moved[i] = max(share, 0)
		total += moved[i]
	}
	for i := range moved {
		moved[i] /= total
	}
	return moved
}
