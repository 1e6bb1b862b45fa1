package features

import "github.com/huedex/huedex/method/internal/matrix"

// order is the side of a square, whose rows fit the vector registers.
const order = 48

// square is a symmetric matrix. Only its lower triangle counts.
type square [order * order]float32

// addOuterPlain adds scale × v·vᵀ.
func addOuterPlain(m *square, v *[order]float32, scale float32) {
	for i, factor := range v {
		factor *= scale
		row := m[i*order:][:i+1]
		for j, value := range v[:i+1] {
			row[j] += factor * value
		}
	}
}

// shifts are where the logarithm's terms rise. Variances well below the first
// are taken for noise.
var shifts = [...]float32{6e-4, 2e-2}

// appendLogMoments appends the matrix logarithm of the second moments of a
// table's rows, under which Euclidean distance suits such matrices: a faint
// pattern counts as much as a strong one.
//
// The sum of x/(x+s) over shifts s in geometric series rises as log x does. So
// the sum of M(M+sI)⁻¹ = I − s(M+sI)⁻¹ serves, and needs no eigenvectors.
func (w *workspace) appendLogMoments(dst []float32, t table, entries []entry) []float32 {
	matrix.Gram(w.moments[:], t.values, t.length)
	for n, shift := range shifts {
		w.swept[n] = w.moments
		for i := range order {
			w.swept[n][i*order+i] += shift
		}
	}
	sweep(&w.swept)
	logarithm := w.moments[:]
	matrix.Mix(logarithm, w.swept[0][:], w.swept[1][:], shifts[0], shifts[1])
	for i := range order {
		logarithm[i*order+i] += float32(len(shifts))
	}
	for _, e := range entries {
		dst = append(dst, e.gain*(logarithm[e.at]+logarithm[e.mirrored]))
	}
	return dst
}

// sweep replaces positive definite matrices by the negatives of their inverses,
// with the sweep operator. They take turns, so that neither waits for its own results.
func sweep(matrices *[len(shifts)]square) {
	var columns [len(shifts)][order]float32
	var scales [len(shifts)]float32
	for k := range order {
		for n := range matrices {
			m, column := &matrices[n], &columns[n]
			*column = [order]float32(m[k*order:])
			for i := k + 1; i < order; i++ {
				column[i] = m[i*order+k]
			}
			scales[n] = -1 / column[k]
			// This makes the one update divide row and column k by the pivot, too.
			column[k]--
		}
		for n := range matrices {
			addOuter(&matrices[n], &columns[n], scales[n])
			matrices[n][k*order+k] = scales[n]
		}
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
