package method

// Avoid returns the scorer for unwanted pictures when there is no wanted one to
// move away from them: 1 minus the square of the nearest one's score. Squaring
// spares the pictures that are only vaguely alike.
func Avoid(m Method, unlikes [][]byte, background Background) (Scorer, error) {
	var a aversion
	for i := range unlikes {
		scorer, err := m.Prepare(Query{Likes: unlikes[i : i+1], Background: background})
		if err != nil {
			return nil, err
		}
		a.unwanted = append(a.unwanted, scorer)
	}
	return a, nil
}

type aversion struct {
	ScanAll
	unwanted []Scorer
}

func (a aversion) Score(descriptor []byte) Score {
	nearest := 0.0
	for _, scorer := range a.unwanted {
		nearest = max(nearest, scorer.Score(descriptor).Value)
	}
	return Score{Value: 1 - nearest*nearest}
}
