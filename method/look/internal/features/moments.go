package features

import "github.com/huedex/huedex/internal/kernel"

const order = kernel.Order

// shifts are where the logarithm's terms rise. Variances well below the first
// are taken for noise.
var shifts = []float32{4e-5, 8e-4, 1.6e-2}

// appendLogMoments appends the matrix logarithm of the second moments of a
// table's rows, under which Euclidean distance suits such matrices: a faint
// pattern counts as much as a strong one.
//
// The sum of x/(x+s) over shifts s in geometric series rises as log x does. So
// the sum of M(M+sI)⁻¹ = I − s(M+sI)⁻¹ serves, and needs no eigenvectors.
func (w *workspace) appendLogMoments(dst []float32, t table, entries []entry) []float32 {
	kernel.Gram(w.moments[:], t.values, t.length)
	clear(w.logarithm[:])
	for _, shift := range shifts {
		w.swept = w.moments
		for i := range order {
			w.swept[i*order+i] += shift
			w.logarithm[i*order+i]++
		}
		sweep(&w.swept)
		kernel.Mix(w.logarithm[:], w.logarithm[:], w.swept[:], 1, shift)
	}
	start := len(dst)
	for _, e := range entries {
		dst = append(dst, e.gain*(w.logarithm[e.at]+w.logarithm[e.mirrored]))
	}
	normalize(dst[start:])
	return dst
}

// sweep replaces a positive definite matrix by the negative of its inverse.
func sweep(m *kernel.Square) {
	for k := range order {
		row := [order]float32(m[k*order:])
		pivot := row[k]
		// This makes the one update divide row and column k by the pivot, too.
		row[k]--
		m.AddOuter(&row, -1/pivot)
		m[k*order+k] = -1 / pivot
	}
}

// entry is a feature: the sum of two places in a symmetric matrix, which a
// mirror swaps. Their difference says only which way the subject faces.
type entry struct {
	at, mirrored uint16
	gain         float32
}

// mirrorEntries lists each pair of places once, given what each channel becomes
// in a mirror. The gains keep distances as they are between whole matrices.
func mirrorEntries(mirror func(channel int) int) []entry {
	var entries []entry
	for i := range order {
		for j := range i + 1 {
			at, mirrored := i*order+j, max(mirror(i), mirror(j))*order+min(mirror(i), mirror(j))
			places := float32(1)
			if i != j {
				places *= 2
			}
			if at != mirrored {
				places *= 2
			}
			if at <= mirrored {
				entries = append(entries, entry{uint16(at), uint16(mirrored), root(places)})
			}
		}
	}
	return entries
}
