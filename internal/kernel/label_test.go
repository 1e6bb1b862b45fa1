package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMajorities(t *testing.T) {
	got := make([]uint8, 3)
	Majorities(got, []uint8{1, 1, 2, 2, 3}, []uint8{1, 1, 2, 3, 3}, []uint8{2, 1, 2, 3, 4})
	if want := []uint8{1, NoMajority, NoMajority}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for n := 1; n < 140; n++ {
		var rows [3][]uint8
		for i := range 3 * (n + 2) {
			rows[i%3] = append(rows[i%3], uint8(21*random.IntN(2+n%3)))
		}
		got, want := make([]uint8, n), make([]uint8, n)
		Majorities(got, rows[0], rows[1], rows[2])
		majoritiesGo(want, rows[0], rows[1], rows[2])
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
			points = append(points, Point{int16(random.IntN(7)*500 - 1500), int16(random.IntN(9)*512 - 2048), int16(random.IntN(3) * 1024)})
		}
		return points
	}
	for n := range 130 {
		pixels, centers := points(n), points(1+n%64)
		got, want := make([]uint8, n), make([]uint8, n)
		NearestCenters(got, pixels, centers)
		nearestCentersGo(want, pixels, centers)
		if !slices.Equal(got, want) {
			t.Fatalf("%d points: got %v, want %v", n, got, want)
		}
	}
}
