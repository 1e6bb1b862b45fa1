// Package eval measures how well methods find the pictures that belong
// together. It works on a folder, in memory, and never opens an index.
package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/huedex/huedex/internal/parallel"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/picture"
)

// FullSize is the [Options.Side] that leaves pictures at their own size.
const FullSize = -1

// DefaultTop is the k of P@k unless [Options.Top] sets another.
const DefaultTop = 20

// The limits are far above the hits and the rounds that a user would look through.
const maxTop, maxFeedback = 10000, 100

// ErrOptions marks options that are out of range, or do not go together.
var ErrOptions = errors.New("invalid options")

// ErrNoTruth is the error for a folder in which nothing says which pictures belong together.
var ErrNoTruth = errors.New("no two pictures are known to belong together")

// Options choose the experiments. The zero value takes each sub-folder as a
// group, and lets every picture in one query all the others.
type Options struct {
	// Truth is the path of a CSV table with the columns file and group, or query
	// and relevant. Pictures that it does not name are distractors.
	Truth string
	// Decoder reads the pictures. Nil is the zero decoder.
	Decoder *picture.Decoder
	// Side is the working size. Zero is [picture.WorkingSide].
	Side int
	// Top is the k of P@k, and the number of hits in a round of feedback.
	Top int
	// PerQuery keeps the rank of every match.
	PerQuery bool
	// Feedback is the number of rounds of relevance feedback to simulate.
	Feedback int
	// ByName, if set, makes one query of each group's name in place of the
	// queries by example. Methods that cannot answer them are left out.
	ByName func(name string) (method.Query, error)
	// Robustness also searches for pictures by altered copies, which needs no truth.
	Robustness bool
	// Vectors has what the method vector:name=NAME ranks by: for each name, the vectors by the
	// path of their picture, which may start from the folder.
	Vectors map[string]map[string][]float32
	// Progress, if set, is told of each picture read or query answered, one call
	// at a time. The count starts again for each method and experiment.
	Progress func(done, total int)
}

// Run evaluates the methods on the pictures under dir, using all cores.
func Run(ctx context.Context, dir string, methods []method.Configured, options Options) (*Report, error) {
	options.Decoder = cmp.Or(options.Decoder, new(picture.Decoder))
	options.Side = max(0, cmp.Or(options.Side, picture.WorkingSide))
	options.Top = cmp.Or(options.Top, DefaultTop)
	switch {
	case len(methods) == 0:
		return nil, fmt.Errorf("%w: no method to evaluate", ErrOptions)
	case options.Top < 0 || options.Top > maxTop:
		return nil, fmt.Errorf("%w: top must be from 1 to %d", ErrOptions, maxTop)
	case options.Feedback < 0 || options.Feedback > maxFeedback:
		return nil, fmt.Errorf("%w: feedback takes from 0 to %d rounds", ErrOptions, maxFeedback)
	case options.ByName != nil && options.Feedback > 0:
		return nil, fmt.Errorf("%w: feedback is simulated on queries by example, not by name", ErrOptions)
	}
	e := &experiment{Options: options, dir: dir, methods: methods, lacksVector: map[int]string{}}
	if err := e.load(ctx); err != nil {
		return nil, err
	}
	report := &Report{
		Folder: dir, Pictures: len(e.pictures), Queries: len(e.questions), Side: e.Side, Top: e.Top,
		ByName: e.ByName != nil, Skipped: e.skipped, Notes: e.notes, decoder: e.Decoder,
	}
	for _, m := range e.methods {
		result, err := e.measure(ctx, m)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", m.Spec, err)
		}
		report.Methods = append(report.Methods, result)
	}
	if e.Robustness {
		if err := e.measureRobustness(ctx, report); err != nil {
			return nil, err
		}
	}
	return report, nil
}

// experiment is the state of one run. Files are known by their position in files.
type experiment struct {
	Options
	dir     string
	methods []method.Configured

	// files are paths under dir, with slashes, in order.
	files []string
	// pictures are the files that could be read.
	pictures []int
	// hashes tell which files are copies of each other.
	hashes  []uint64
	columns map[string]*column
	// lacksVector has the spec of the vectors that a file is missing.
	lacksVector map[int]string
	questions   []question
	skipped     []Skipped
	notes       []string
}

// load reads the truth and the pictures. What can fail quickly comes before any decoding.
func (e *experiment) load(ctx context.Context) (err error) {
	if e.files, err = listFiles(e.dir); err != nil {
		return err
	}
	truth, err := e.readTruth()
	if err != nil {
		return err
	}
	if e.ByName != nil {
		if err := e.parseNames(truth); err != nil {
			return err
		}
	}
	withoutTruth := e.Robustness && e.Truth == "" && e.Feedback == 0 && !e.PerQuery
	if len(truth.groups) == 0 && len(e.files) > 0 && !withoutTruth {
		return ErrNoTruth
	}
	failures, err := e.extract(ctx)
	if err != nil {
		return err
	}
	if err := e.dropUnreadable(truth, failures); err != nil {
		return err
	}
	if err := e.makeQuestions(truth); err != nil && !withoutTruth {
		return err
	}
	return nil
}

// each calls step with 0 to count-1 on all cores, until one fails, and reports the progress.
func (e *experiment) each(ctx context.Context, count int, step func(i int) error) error {
	var progress sync.Mutex
	done := 0
	return parallel.Each(ctx, parallel.AllCores, count, func(i int) error {
		if err := step(i); err != nil || e.Progress == nil {
			return err
		}
		progress.Lock()
		defer progress.Unlock()
		done++
		e.Progress(done, count)
		return nil
	})
}

func (e *experiment) notef(format string, args ...any) {
	e.notes = append(e.notes, fmt.Sprintf(format, args...))
}
