package eval

import (
	"context"
	"errors"
	"fmt"
	"mime"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/picture"
)

// column is the descriptors of all files, which methods that differ only in how they compare share.
type column struct {
	method method.Method
	width  int
	rows   []byte
	times  []time.Duration
}

func (c *column) descriptor(file int) []byte { return c.rows[file*c.width:][:c.width:c.width] }

// sample returns the descriptors of up to 512 pictures, from which a method's usual scores are taken.
func (c *column) sample(pictures []int) [][]byte {
	return lists.Map(lists.Spaced(pictures, 512), c.descriptor)
}

// extract decodes each file once, for all methods. It returns each file's own error.
func (e *experiment) extract(ctx context.Context) (failures []error, err error) {
	count := len(e.files)
	var extracted []*column
	e.columns = map[string]*column{}
	for _, m := range e.methods {
		for _, part := range m.Parts() {
			key := part.Column()
			if e.columns[key.Spec] != nil {
				continue
			}
			c := &column{part.Method, key.Width, make([]byte, count*key.Width), make([]time.Duration, count)}
			e.columns[key.Spec] = c
			if !key.Supplied {
				extracted = append(extracted, c)
			} else if err := e.loadVectors(c); err != nil {
				return nil, err
			}
		}
	}
	e.hashes = make([]uint64, count)
	failures = make([]error, count)
	return failures, e.each(ctx, count, func(file int) error {
		failures[file] = e.Decoder.Read(ctx, filepath.Join(e.dir, e.files[file]), func(data []byte) error {
			p, _, err := e.Decoder.Decode(ctx, data, e.Side)
			if err != nil {
				return err
			}
			e.hashes[file] = xxh3.Hash(data)
			for _, c := range extracted {
				start := time.Now()
				c.method.Extract(p, c.descriptor(file))
				c.times[file] = time.Since(start)
				p.Release() // Each method's time includes its own color conversion.
			}
			return nil
		})
		return nil
	})
}

// dropUnreadable takes the files that did not decode out of the experiment.
// One that the table names is an error: the figures would be for another truth.
func (e *experiment) dropUnreadable(t *truth, failures []error) error {
	distinct := map[uint64]bool{}
	for file, failure := range failures {
		name := e.files[file]
		row, isInTable := t.rows[file]
		isNamedAsPicture := strings.HasPrefix(mime.TypeByExtension(path.Ext(name)), "image/")
		switch {
		case failure == nil && e.lacksVector[file] != "":
			return fmt.Errorf("%q has no vector for %s", name, e.lacksVector[file])
		case failure == nil:
			e.pictures = append(e.pictures, file)
			distinct[e.hashes[file]] = true
		case isInTable:
			return row.Errorf("cannot read %q: %w", name, failure)
		case isNamedAsPicture || !errors.Is(failure, picture.ErrNotPicture):
			e.skipped = append(e.skipped, Skipped{Path: name, Reason: failure.Error()})
		}
	}
	if len(e.pictures) < 2 {
		return fmt.Errorf("an evaluation needs at least 2 readable pictures, and %s has %d", e.dir, len(e.pictures))
	}
	for _, g := range t.groups {
		g.members = slices.DeleteFunc(g.members, func(file int) bool { return failures[file] != nil })
	}
	t.groups = slices.DeleteFunc(t.groups, func(g *group) bool { return len(g.members) == 0 })
	if copies := len(e.pictures) - len(distinct); copies > 0 {
		e.notef("Exact copies of another file, which count as pictures of their own: %d.", copies)
	}
	return nil
}
