package duplicates

import (
	"context"
	"crypto/sha256"
	"slices"

	"github.com/huedex/huedex/internal/search/duplicates/pixels"
)

// A cluster is contents that are compared with one another, from large to small.
type cluster []*content

const (
	// fewContents is the most contents of which every pair may be compared.
	fewContents = 4
	// maxSplits is how often a content may be outlined.
	maxSplits = 3
)

// split divides the crowds into clusters, and gives each content its partners.
func (r *run) split(ctx context.Context, crowds []*crowd) (clusters []cluster, err error) {
	for _, c := range crowds {
		var comparable cluster
		for _, one := range c.contents {
			if showsAll(one.record().Format) {
				comparable = append(comparable, one)
			} else {
				clusters = append(clusters, cluster{one})
			}
		}
		if len(comparable) <= fewContents {
			for i, one := range comparable {
				one.partners = comparable[:i]
			}
		} else if !r.recallPartners(comparable) {
			if err := r.findPartners(ctx, comparable, maxSplits); err != nil {
				return nil, err
			}
			r.rememberPartners(ctx, comparable)
		}
		clusters = append(clusters, comparable.byPartners()...)
	}
	return clusters, nil
}

// byPartners returns the parts that partners hold together, single contents too.
func (c cluster) byPartners() (parts []cluster) {
	places := make(map[*content]int, len(c))
	linked := newSets(len(c))
	for i, one := range c {
		places[one] = i
		for _, partner := range one.partners {
			linked.join(i, places[partner])
		}
	}
	byRoot := make([]cluster, len(c))
	for i, one := range c {
		byRoot[linked.root(i)] = append(byRoot[linked.root(i)], one)
	}
	return slices.DeleteFunc(byRoot, func(part cluster) bool { return part == nil })
}

// findPartners outlines each content. A crowd can hold several kinds of form, of which
// only one is like its template. So what stays together is outlined again, on its own.
func (r *run) findPartners(ctx context.Context, c cluster, splitsLeft int) error {
	r.expect(len(c))
	places := make(map[*content]int, len(c))
	for i, one := range c {
		places[one] = i
		one.partners = nil
	}
	ordered := c.commonestSizeFirst()
	outlines := pixels.NewCrowd(len(c), ordered[0].record().Width, ordered[0].record().Height)
	var added cluster
	crowded := map[*content]bool{}
	for batch := range slices.Chunk(ordered, 16*r.reader.Threads) {
		drawn := make([]pixels.Outline, len(batch))
		err := r.each(ctx, len(batch), func(i int) error {
			defer r.step()
			if r.outline(ctx, batch[i], outlines, &drawn[i]) != nil {
				batch[i].unreadable.Store(true)
			}
			return nil
		})
		if err != nil {
			return err
		}
		for i, one := range batch {
			if one.unreadable.Load() {
				continue
			}
			for _, number := range outlines.Add(drawn[i]) {
				c.pair(places[one], places[added[number]])
			}
			crowded[one] = outlines.Crowded(len(added))
			added = append(added, one)
		}
	}
	for _, part := range c.byPartners() {
		if splitsLeft > 1 && len(part) > fewContents && crowded[part.commonestSizeFirst()[0]] {
			if err := r.findPartners(ctx, part, splitsLeft-1); err != nil {
				return err
			}
		}
	}
	return nil
}

// pair makes the earlier of two contents a partner of the later.
func (c cluster) pair(i, j int) {
	later := c[max(i, j)]
	later.partners = append(later.partners, c[min(i, j)])
}

func (c cluster) commonestSizeFirst() cluster {
	sizeOf := func(one *content) [2]int { return [2]int{one.record().Width, one.record().Height} }
	counts := map[[2]int]int{}
	for _, one := range c {
		counts[sizeOf(one)]++
	}
	ordered := slices.Clone(c)
	slices.SortStableFunc(ordered, func(a, b *content) int { return counts[sizeOf(b)] - counts[sizeOf(a)] })
	return ordered
}

func (r *run) outline(ctx context.Context, c *content, crowd *pixels.Crowd, outline *pixels.Outline) error {
	data, err := r.read(ctx, c)
	if err != nil {
		return err
	}
	first, info, err := r.reader.Decoder.Decode(ctx, data, crowd.Side())
	if err != nil {
		return err
	}
	crowd.Draw(outline, first, info)
	if !info.MoreFrames {
		return nil
	}
	// A frame that fails is left to the comparison, which reports it.
	for frame, err := range r.reader.Decoder.Frames(ctx, data, crowd.Side()) {
		if err == nil {
			crowd.Draw(outline, frame, info)
		}
	}
	return nil
}

// recallPartners restores the partners, if all the contents were once split together.
// Those that were linked by a content that has since gone are linked directly.
func (r *run) recallPartners(c cluster) bool {
	notes := r.memory.contents
	places := make(map[digest]int, len(c))
	for i, one := range c {
		if notes[one.digest].Split == "" || notes[one.digest].Split != notes[c[0].digest].Split {
			return false
		}
		places[one.digest] = i
	}
	for i, one := range c {
		for _, partner := range notes[one.digest].Partners {
			place, present := places[partner]
			if !present {
				places[partner] = i
			} else if place != i {
				c.pair(i, place)
			}
		}
	}
	return true
}

func (r *run) rememberPartners(ctx context.Context, c cluster) {
	all := sha256.New()
	for _, one := range c {
		all.Write([]byte(one.digest))
	}
	split := digestOf(all.Sum(nil)[:12])
	for _, one := range c {
		if one.unreadable.Load() {
			continue
		}
		r.memory.change(ctx, one.digest, func(note *contentNote) {
			note.Split = split
			note.Partners = nil
			for _, partner := range one.partners {
				note.Partners = append(note.Partners, partner.digest)
			}
		})
	}
}
