package eval

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/internal/testing/synth"
	"github.com/huedex/huedex/picture"
)

// maxOriginals is how many pictures are altered, which keeps the time linear
// in a large folder. Each is still sought among all the pictures.
const maxOriginals = 1000

var alterations = [...]string{"dimmed", "tinted", "cropped", "shrunk", "recompressed"}

// alter makes the copies in the order of alterations. The crop takes each corner in turn.
func alter(p *picture.Picture, turn int) ([len(alterations)]*picture.Picture, error) {
	recompressed, err := synth.Recompress(p, 15)
	return [...]*picture.Picture{
		synth.Dim(p, 0.7),
		synth.Tint(p, 1.1, 1, 0.85),
		synth.Crop(p, 0.7, float64(turn%2), float64(turn/2%2)),
		synth.Shrink(p, 0.2),
		recompressed,
	}, err
}

// originalRanks has the original's rank for each method and alteration.
type originalRanks [][len(alterations)]int

func (e *experiment) measureRobustness(ctx context.Context, report *Report) error {
	originals := lists.Spaced(e.pictures, maxOriginals)
	trials := make([]originalRanks, len(originals))
	err := e.each(ctx, len(trials), func(i int) (err error) {
		if trials[i], err = e.seekOriginal(ctx, originals[i], i); err != nil {
			return fmt.Errorf("altering %q: %w", e.files[originals[i]], err)
		}
		return nil
	})
	if err != nil {
		return err
	}
	report.Originals = len(trials)
	for m := range report.Methods {
		for a, name := range alterations {
			report.Methods[m].Robustness = append(report.Methods[m].Robustness, Robustness{
				Alteration: name,
				First:      spread(trials, func(t originalRanks) float64 { return ranks{t[m][a]}.precision(1) }).Mean,
				MRR:        spread(trials, func(t originalRanks) float64 { return 1 / float64(t[m][a]) }).Mean,
			})
		}
	}
	return nil
}

func (e *experiment) seekOriginal(ctx context.Context, original, turn int) (originalRanks, error) {
	// At twice the working size, a crop still fills the working picture.
	p, _, err := e.Decoder.DecodeFile(ctx, filepath.Join(e.dir, e.files[original]), 2*e.Side)
	if err != nil {
		return nil, err
	}
	copies, err := alter(p, turn)
	if err != nil {
		return nil, err
	}
	r := e.candidates(question{example: none, groups: []*group{{members: []int{original}}}})
	// No method could tell the original from an exact copy of it.
	r = slices.DeleteFunc(r, func(c candidate) bool { return !c.match && e.hashes[c.file] == e.hashes[original] })
	result := make(originalRanks, len(e.methods))
	for a, altered := range copies {
		working := altered.Reduce(e.Side)
		for i, m := range e.methods {
			if err := e.score(r, m, request{altered: working}); err != nil {
				return nil, err
			}
			_, at := r.matches()
			result[i][a] = at[0]
		}
		working.Release()
	}
	return result, nil
}
