package boxtree

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/huedex/huedex/method"
)

// cloud draws points around a few centers, with values up to most.
func cloud(random *rand.Rand, count, axes, most int) [][]uint16 {
	points := make([][]uint16, count)
	for row := range points {
		cluster := rand.New(rand.NewPCG(uint64(random.IntN(40)), 1))
		points[row] = make([]uint16, axes)
		for i := range axes {
			value := (1.2*cluster.Float64() - 0.1 + 0.03*random.NormFloat64()) * float64(most)
			points[row][i] = uint16(min(max(value, 0), float64(most)))
		}
	}
	return points
}

func vectorsOf(points [][]uint16, keep int) Vectors {
	return Vectors{
		Count: len(points), Axes: len(points[0]), Keep: keep, Read: func(row int, vector []uint16) {
			copy(vector, points[row])
		},
	}
}

func (q *Query) distance(point []uint16) (distance float64) {
	for i, value := range point {
		weight := q.Weights[i]
		if q.Above != nil && float64(value) > q.Center[i] {
			weight = q.Above[i]
		}
		switch term := weight * max(0, math.Abs(float64(value)-q.Center[i])-q.Slack); q.Metric {
		case L1:
			distance += term
		case L2:
			distance = math.Hypot(distance, term)
		case LInf:
			distance = max(distance, term)
		}
	}
	return distance
}

// nearest collects the top rows, scoring each as minus its distance.
type nearest struct {
	distances []float64
	top       int
	best      []float64
	offers    map[int]int
}

func (n *nearest) Threshold() float64 {
	if len(n.best) < n.top {
		return math.Inf(-1)
	}
	return -n.best[n.top-1]
}

func (n *nearest) Offer(row int) {
	n.offers[row]++
	at, _ := slices.BinarySearch(n.best, n.distances[row])
	n.best = slices.Insert(n.best, at, n.distances[row])
}

// search returns the number of rows offered, after checking that none is missed.
func search(t *testing.T, q Query, points [][]uint16, tree []byte, top int) int {
	t.Helper()
	q.Radius = func(threshold float64) float64 { return -threshold }
	n := &nearest{top: top, offers: map[int]int{}}
	for _, point := range points {
		n.distances = append(n.distances, q.distance(point))
	}
	q.Scan(method.Segment{
		Count: len(points), Rows: method.NewBlob(make([]byte, len(points)), nil),
		Accelerator: method.NewBlob(tree, nil),
	}, n)
	for row, distance := range n.distances {
		if offers := n.offers[row]; offers > 1 || offers == 0 && -distance >= n.Threshold() {
			t.Fatalf("%+v: row %d of %d, at %v within %v, was offered %d times", q, row, len(points), distance,
				-n.Threshold(), offers)
		}
	}
	return len(n.offers)
}

func TestScanMissesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for round := range 150 {
		axes, most := 1+random.IntN(70>>(round%5)), []int{1, 255, math.MaxUint16}[round%3]
		points := cloud(random, 1+random.IntN(5000>>(round%6)), axes, most)
		v := vectorsOf(points, 1+random.IntN(2*axes))
		v.Fine = round%7 < 4
		tree := Build(v)
		for metric := range LInf + 1 {
			q := Query{Metric: metric, Slack: float64(round % 2)}
			// Some centers are rows, and some lie outside all rows.
			stray, unit := float64(most*random.IntN(3)*random.IntN(2))/4, math.Pow(10, float64(random.IntN(12)-8))
			for _, value := range points[random.IntN(len(points))] {
				q.Center = append(q.Center, float64(value)+stray*random.NormFloat64())
				q.Weights = append(q.Weights, unit*float64(random.IntN(5)))
				if round%5 == 0 {
					q.Above = append(q.Above, unit*float64(random.IntN(2)))
				}
			}
			search(t, q, points, tree, 1)
			search(t, q, points, tree, 30)
		}
	}
}

func TestScanSkipsMostRows(t *testing.T) {
	points := cloud(rand.New(rand.NewPCG(7, 8)), 8000, 24, math.MaxUint16)
	tree := Build(vectorsOf(points, 24))
	for metric := range LInf + 1 {
		q := Query{Metric: metric, Weights: slices.Repeat([]float64{1}, 24)}
		for _, value := range points[0] {
			q.Center = append(q.Center, float64(value))
		}
		if offers := search(t, q, points, tree, 20); offers > len(points)/25 {
			t.Errorf("metric %d: %d rows were offered, more than the query's own cluster", metric, offers)
		}
	}
}

func TestScanOfASphereMissesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	for round := range 40 {
		axes := 2 + random.IntN(40)
		points := cloud(random, 700, axes, 254)
		for _, point := range points {
			length := 0.0
			for _, value := range point {
				length = math.Hypot(length, float64(value)-127.5)
			}
			for i, value := range point {
				point[i] = uint16(128.5 + (float64(value)-127.5)*127/length)
			}
		}
		v := vectorsOf(points, axes-round%5/4)
		v.SphereCenter = 128
		q := Query{Metric: L2, Weights: slices.Repeat([]float64{0.3}, axes)}
		q.Weights[0] += float64(round % 7 / 6)
		for _, value := range points[0] {
			q.Center = append(q.Center, 128+(float64(value)-128)*float64(round%4)/2)
		}
		search(t, q, points, Build(v), 1+round)
	}
}

func TestRefinementsSkipRowsWithinACell(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	points := make([][]uint16, 16000)
	for row := range points {
		points[row] = []uint16{uint16(random.Uint32()), uint16(random.Uint32())}
	}
	v := vectorsOf(points, 2)
	v.Fine = true
	offers := search(t, Query{Center: []float64{30000, 0}, Weights: []float64{1, 0}}, points, Build(v), 5)
	if offers > len(points)/cells/4 {
		t.Errorf("%d rows were offered, of about %d in the cell", offers, len(points)/cells)
	}
}

func BenchmarkBuild(b *testing.B) {
	for _, axes := range []int{9, 128} {
		b.Run(fmt.Sprint(axes), func(b *testing.B) {
			v := vectorsOf(cloud(rand.New(rand.NewPCG(1, 1)), method.MaxSegmentRows, axes, 255), axes)
			for b.Loop() {
				Build(v)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*v.Count), "ns/row")
		})
	}
}
