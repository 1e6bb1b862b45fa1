package ingest

import (
	"context"
	"iter"
)

// Import stores any number of uploads, committing as a sync does while the next are decoded.
// One that cannot be read or decoded is reported under its key.
func (p *Pipeline) Import(ctx context.Context, uploads iter.Seq[Upload], progress func(Progress)) (Report, error) {
	r := &run{Pipeline: p, progress: progress}
	work := func(ctx context.Context, upload Upload) (change, error) {
		c, err := p.prepare(ctx, upload)
		switch {
		case err != nil:
			if err := endOfRun(ctx, err); err != nil {
				return change{}, err
			}
			r.tally.skip(SkippedFor(upload.Key, err))
		case c.put == nil && c.tags == nil:
			r.tally.update(func(report *Report, _ *Progress) { report.Unchanged++ })
		case c.known == 0:
			c.count = countAdded
		default:
			c.count = countUpdated
		}
		return c.change, nil
	}
	err := process(ctx, r, work, func(_ context.Context, queue func(Upload) error, _ func(change) error) error {
		for upload := range uploads {
			if err := queue(upload); err != nil {
				return err
			}
		}
		return nil
	})
	return r.report(), err
}
