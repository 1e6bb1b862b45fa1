package methodtest

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/huedex/huedex/method"
)

// Rows returns the descriptors of count small generated pictures, end to end.
// The first few pictures are awkward ones, and some rows repeat.
func Rows(m method.Method, count int) []byte {
	width := m.Column().Width
	awkward := awkwardPictures()
	rows := make([]byte, count*width)
	for row := range count {
		dst := rows[row*width : (row+1)*width]
		switch {
		case row < len(awkward):
			m.Extract(awkward[row].Picture, dst)
		case row%5 == 0:
			copy(dst, rows[row%45/3*width:])
		default:
			p := Scene(row, 20, 14)
			m.Extract(p, dst)
			p.Release()
		}
	}
	return rows
}

func checkScans(t *testing.T, m method.Method) {
	const count = 1500
	width := m.Column().Width
	rows := Rows(m, count)
	row := func(i int) []byte { return rows[i*width : (i+1)*width] }
	skipWithoutExamples(t, m, row(0))
	queries := []method.Query{
		like(row(0)), like(row(5)), like(row(13)), like(row(41)), like(row(777)),
		like(method.Descriptor(m, Scene(5000, 64, 48))),
		like(row(21), row(82), row(143), row(204), row(326)),
		{Likes: [][]byte{row(22)}, Unlikes: [][]byte{row(23)}},
		{Likes: [][]byte{row(26), row(87), row(148), row(31)}, Unlikes: [][]byte{row(4), row(27), row(28)}},
	}
	for _, n := range []int{1, 2, 17, 64, 129, count} {
		CheckScan(t, m, rows[:n*width], queries...)
	}
	CheckScan(t, m, bytes.Repeat(row(41), 100), queries...)
}

// CheckScan checks that scanning the rows finds all that Score would, ties
// included, for several numbers of hits, masks, and thresholds left by earlier segments.
func CheckScan(tb testing.TB, m method.Method, rows []byte, queries ...method.Query) {
	tb.Helper()
	width := m.Column().Width
	count := len(rows) / width
	accelerator := m.Accelerate(rows)
	if !bytes.Equal(accelerator, m.Accelerate(rows)) {
		tb.Fatalf("the same %d rows give another accelerator", count)
	}
	segment := segmentOf(m, rows, accelerator)
	masks := []method.Mask{nil, randomMask(count, 0.7), randomMask(count, 0.05), method.NewMask(count)}
	for i, q := range queries {
		scorer := prepare(tb, m, q)
		scores := make([]method.Score, count)
		for row := range scores {
			scores[row] = scorer.Score(rows[row*width : (row+1)*width])
		}
		checkSift(tb, scorer, segment, scores)
		check := func(top int, threshold float64) {
			tb.Helper()
			c := &auditor{scores, segment.Allowed, top, threshold, make([]int, count), nil}
			scorer.Scan(segment, c)
			for row := range segment.Allowed.Rows(count) {
				wanted := !scores[row].Rejected && scores[row].Value >= c.threshold
				if c.offers[row] > 1 || c.offers[row] == 0 && wanted {
					tb.Fatalf("query %d, top %d of %d rows with %d allowed: "+
						"row %d scores %v, the threshold is %v, and it was offered %d times",
						i, top, count, segment.Allowed.Count(count), row, scores[row].Value, c.threshold, c.offers[row])
				}
			}
		}
		for _, segment.Allowed = range masks {
			for _, top := range []int{1, 20, 300} {
				check(top, 0)
			}
			check(count+1, 1)
		}
		// A threshold that a row only just reaches shows a bound that is slightly too tight.
		segment.Allowed = nil
		for row := 0; row < count; row += 1 + count/16 {
			check(count+1, scores[row].Value)
		}
	}
}

// checkSift checks that no row scores above its ceiling.
func checkSift(tb testing.TB, scorer method.Scorer, segment method.Segment, scores []method.Score) {
	tb.Helper()
	var picked []uint32
	for row := range randomMask(segment.Count, 0.7).Rows(segment.Count) {
		picked = append(picked, uint32(row))
	}
	ceilings := make([]float64, len(picked))
	method.Sift(scorer, segment, picked, ceilings)
	for i, row := range picked {
		if !scores[row].Rejected && scores[row].Value > ceilings[i] {
			tb.Fatalf("row %d scores %v, above its ceiling of %v", row, scores[row].Value, ceilings[i])
		}
	}
}

func segmentOf(m method.Method, rows, accelerator []byte) method.Segment {
	return method.Segment{
		Count: len(rows) / m.Column().Width, Rows: method.NewBlob(rows, nil),
		Accelerator: method.NewBlob(accelerator, nil),
	}
}

func randomMask(count int, share float64) method.Mask {
	mask := method.NewMask(count)
	random := rand.New(rand.NewPCG(uint64(count), 3))
	for row := range count {
		if random.Float64() < share {
			mask.Add(row)
		}
	}
	return mask
}

// auditor is a collector that knows every score, and counts each row's offers.
type auditor struct {
	scores    []method.Score
	allowed   method.Mask
	top       int
	threshold float64
	offers    []int
	// best holds up to top scores, lowest first.
	best []float64
}

func (a *auditor) Threshold() float64 { return a.threshold }

func (a *auditor) Offer(row int) {
	a.offers[row]++
	score := a.scores[row]
	if !a.allowed.Has(row) || score.Rejected || score.Value < a.threshold || a.top > len(a.scores) {
		return
	}
	at, _ := slices.BinarySearch(a.best, score.Value)
	a.best = slices.Insert(a.best, at, score.Value)
	if len(a.best) >= a.top {
		a.best = a.best[len(a.best)-a.top:]
		a.threshold = a.best[0]
	}
}
