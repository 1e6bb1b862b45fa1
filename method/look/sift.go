package look

import (
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/matrix"
)

// Sift makes the scorer a [method.Sifter]. Its ceilings are the scores themselves.
func (s *scorer) Sift(segment method.Segment, picked []uint32, ceilings []float64) {
	var buffer [512]int32
	for len(picked) > 0 {
		rows := picked[:min(len(picked), len(buffer))]
		distances := buffer[:len(rows)]
		squaredDistances(distances, segment.Rows.Pick(rows, axes), rows, s.center[:])
		for i, squared := range distances {
			ceilings[i] = scoreAt(int(squared))
		}
		picked = picked[len(rows):]
		ceilings = ceilings[len(rows):]
	}
}

// squaredDistancesPlain sets the squared distance from the center to each picked row.
func squaredDistancesPlain(dst []int32, rows []byte, picked []uint32, center []byte) {
	for i, row := range picked {
		dst[i] = int32(matrix.SquaredDistance(center, rows[row*axes:][:axes]))
	}
}
