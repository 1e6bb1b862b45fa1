package method

// Avoid returns the scorer for unwanted pictures when there is no wanted one to
// move away from them: 1 minus the square of the nearest one's score. Squaring
// spares the pictures that are only vaguely alike.
func Avoid(m Method, unlikes [][]byte, background Background) (Scorer, error) {
	scorers := make(aversion, len(unlikes))
	for i := range unlikes {
		var err error
		if scorers[i], err = m.Prepare(Query{Likes: unlikes[i : i+1], Background: background}); err != nil {
			return nil, err
		}
	}
	return scorers, nil
}

type aversion []Scorer

func (a aversion) Score(descriptor []byte) Score {
	nearest := 0.0
	for _, unwanted := range a {
		nearest = max(nearest, unwanted.Score(descriptor).Value)
	}
	return Score{Value: 1 - nearest*nearest}
}

func (aversion) Scan(segment Segment, collector Collector) {
	for row := range segment.Allowed.Rows(segment.Count) {
		collector.Offer(row)
	}
}
