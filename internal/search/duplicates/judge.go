package duplicates

import (
	"context"
	"errors"
	"iter"
	"math"
	"slices"

	"github.com/huedex/huedex/internal/search/duplicates/pixels"
	"github.com/huedex/huedex/picture"
)

const (
	// maxPixels is the size to which a larger picture is reduced before it is compared.
	maxPixels = 64 << 20
	// bytesPerPixel is what a judge needs for each pixel of its largest picture:
	// one being decoded, and those that it keeps.
	bytesPerPixel = 10
	// A judge keeps its last few pictures, and more of them if they are small.
	keptPictures, keptBytes = 3, 32 << 20
)

// A judge compares the contents of one cluster, and decodes only if no verdict is remembered.
type judge struct {
	*run
	// recent are the decoded pictures, with the last used at the end.
	recent []decoded
}

type decoded struct {
	content *content
	data    []byte
	info    picture.Info
	image   *pixels.Image
}

// withJudge calls work once there is memory for the largest of the contents.
func (r *run) withJudge(ctx context.Context, contents []*content, work func(*judge)) error {
	var largest int64
	for _, c := range contents {
		largest = max(largest, c.pixels())
	}
	needed := min(bytesPerPixel*largest, pixelBudget)
	if err := r.budget.Acquire(ctx, needed); err != nil {
		return err
	}
	defer r.budget.Release(needed)
	work(&judge{run: r})
	return ctx.Err()
}

// match compares two contents as copies. One that cannot be read is marked, and matches nothing.
func (j *judge) match(ctx context.Context, a, b *content) pixels.Match {
	table := func(note *contentNote) *map[digest]pixels.Match { return &note.Matches }
	match, err := recall(ctx, j.memory, a, b, table, func(a, b *content) (pixels.Match, error) {
		first, second, err := j.decodeBoth(ctx, a, b, comparisonSide)
		if err != nil || first.info.MoreFrames != second.info.MoreFrames {
			return pixels.Match{}, err
		}
		match := pixels.Compare(first.image, second.image)
		if first.info.MoreFrames && match.Relation != pixels.Different {
			match, err = j.matchFrames(ctx, first, second)
		}
		if match.Relation == pixels.SamePixels && a.pixels() > maxPixels {
			match.Relation = pixels.Recompressed
		}
		return match, err
	})
	if err != nil {
		return pixels.Match{}
	}
	return match
}

// edit compares the first frames of two contents as versions of each other.
func (j *judge) edit(ctx context.Context, a, b *content) pixels.Edit {
	table := func(note *contentNote) *map[digest]pixels.Edit { return &note.Edits }
	edit, _ := recall(ctx, j.memory, a, b, table, func(a, b *content) (pixels.Edit, error) {
		first, second, err := j.decodeBoth(ctx, a, b, func(*content) int { return pixels.EditSide })
		if err != nil {
			return pixels.Edit{}, err
		}
		return pixels.CompareAsEdits(first.image, second.image), nil
	})
	return edit
}

// comparisonSide is the long side at which a content is decoded, or 0 for its full size.
func comparisonSide(c *content) int {
	if c.pixels() <= maxPixels {
		return 0
	}
	side := max(c.record().Width, c.record().Height)
	return int(float64(side) * math.Sqrt(maxPixels/float64(c.pixels())))
}

// matchFrames compares two animations or documents, frame by frame.
func (j *judge) matchFrames(ctx context.Context, a, b decoded) (pixels.Match, error) {
	nextOfB, stop := iter.Pull2(j.reader.Decoder.Frames(ctx, b.data, comparisonSide(b.content)))
	defer stop()
	match := pixels.Match{Relation: pixels.SamePixels}
	count := 0
	for frameA, errA := range j.reader.Decoder.Frames(ctx, a.data, comparisonSide(a.content)) {
		frameB, errB, more := nextOfB()
		if ctx.Err() != nil {
			return pixels.Match{}, ctx.Err()
		}
		if errA != nil || errB != nil {
			return pixels.Match{Relation: pixels.Unsure}, nil
		}
		if !more {
			return pixels.Match{}, nil
		}
		next := pixels.Compare(a.newImage(frameA), b.newImage(frameB))
		if count == 0 {
			match = next
		}
		count++
		match = match.With(next)
		if match.Relation == pixels.Different {
			return pixels.Match{}, nil
		}
	}
	if _, _, more := nextOfB(); more {
		return pixels.Match{}, ctx.Err()
	}
	return match, nil
}

func (d decoded) newImage(frame *picture.Picture) *pixels.Image {
	return pixels.NewImage(frame, d.info, d.content.record().Bytes)
}

func (j *judge) decodeBoth(ctx context.Context, a, b *content, side func(*content) int) (_, _ decoded, _ error) {
	first, err := j.decode(ctx, a, side(a))
	if err != nil {
		return decoded{}, decoded{}, err
	}
	second, err := j.decode(ctx, b, side(b))
	return first, second, err
}

var errUnreadable = errors.New("the picture cannot be read")

// decode returns a content's first frame. A judge always asks for the same side of one content.
func (j *judge) decode(ctx context.Context, c *content, side int) (decoded, error) {
	if at := slices.IndexFunc(j.recent, func(d decoded) bool { return d.content == c }); at >= 0 {
		found := j.recent[at]
		j.recent = append(slices.Delete(j.recent, at, at+1), found)
		return found, nil
	}
	if c.unreadable.Load() {
		return decoded{}, errUnreadable
	}
	data, err := j.read(ctx, c)
	d := decoded{content: c}
	var frame *picture.Picture
	if err == nil {
		frame, d.info, err = j.reader.Decoder.Decode(ctx, data, side)
	}
	if err != nil {
		c.unreadable.Store(true)
		return decoded{}, err
	}
	d.image = d.newImage(frame)
	if d.info.MoreFrames {
		d.data = data
	}
	j.keep(d)
	return d, nil
}

func (j *judge) keep(d decoded) {
	j.recent = append(j.recent, d)
	var held int64
	for i, kept := range slices.Backward(j.recent) {
		held += kept.image.Memory() + int64(len(kept.data))
		if held > keptBytes && len(j.recent)-i > keptPictures {
			j.recent = slices.Delete(j.recent, 0, i+1)
			return
		}
	}
}
