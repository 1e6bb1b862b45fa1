package quantize

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestVectorMedians(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := 1; n < 200; n++ {
		count := []int{2, 3, 16, 17, 64}[n%5]
		var d distanceTable
		for i := range count * count {
			d[i/count][i%count] = uint16(max(i/count-i%count, i%count-i/count) * (maxDistance / (count - 1)))
		}
		var rows [3][]uint8
		for i := range 3 * (n + 2) {
			rows[i%3] = append(rows[i%3], uint8(min(random.IntN(2*count), count-1)))
		}
		got, want := make([]uint8, n), make([]uint8, n)
		vectorMedians(got, rows[0], rows[1], rows[2], &d, count)
		filterRowPlain(want, rows[0], rows[1], rows[2], &d, count)
		if !slices.Equal(got, want) {
			t.Fatalf("%d windows: got %v, want %v", n, got, want)
		}
	}
}

func TestNearestCenters(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	// A coarse grid makes ties, and reaches the largest distances.
	points := func(n int) (points []Point) {
		for range n {
			points = append(points, Point{
				int16(random.IntN(7)*500 - 1500), int16(random.IntN(9)*512 - 2048), int16(random.IntN(3) * 1024),
			})
		}
		return points
	}
	for n := range 130 {
		pixels, centers := points(n), points(1+n%64)
		got, want := make([]uint8, n), make([]uint8, n)
		NearestCenters(got, pixels, centers)
		nearestCentersPlain(want, pixels, centers)
		if !slices.Equal(got, want) {
			t.Fatalf("%d points: got %v, want %v", n, got, want)
		}
	}
}
