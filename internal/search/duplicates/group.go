package duplicates

import (
	"context"
	"slices"

	"github.com/huedex/huedex/internal/search/duplicates/pixels"
)

// A group is a content and its copies, each confirmed against it.
type group struct {
	best   *content
	copies []related
	// unsure agree with the best as far as can be told, which is not far enough.
	unsure []related
	// takenOver is set once a better content has turned up.
	takenOver *group
}

// A related content has been compared with the best of its group, which is the first of the match.
type related struct {
	*content
	match pixels.Match
	doubt string
}

// groupAll puts every content in one group, perhaps alone.
func (r *run) groupAll(ctx context.Context, clusters []cluster) ([]*group, error) {
	found := make([][]*group, len(clusters))
	for _, c := range clusters {
		r.expect(len(c) - 1)
	}
	err := r.each(ctx, len(clusters), func(i int) error {
		if len(clusters[i]) == 1 {
			found[i] = []*group{{best: clusters[i][0]}}
			return nil
		}
		return r.withJudge(ctx, clusters[i], func(j *judge) { found[i] = j.group(ctx, clusters[i]) })
	})
	return slices.Concat(found...), err
}

// A grouping divides one cluster into groups.
type grouping struct {
	*judge
	// groupOf is where each content is so far, before it is confirmed there.
	groupOf map[*content]*group
	// neighbors are a content's partners, and those that have it as theirs.
	neighbors map[*content][]*content
	// bests are all that were found, once they are.
	bests []*content
}

// group first finds the bests, and then confirms every other content against them.
// So a copy of a copy is never taken on trust.
func (j *judge) group(ctx context.Context, c cluster) (groups []*group) {
	g := grouping{judge: j, groupOf: map[*content]*group{}, neighbors: map[*content][]*content{}}
	for i, next := range c {
		g.enter(ctx, next)
		g.neighbors[next] = slices.Clone(next.partners)
		for _, partner := range next.partners {
			g.neighbors[partner] = append(g.neighbors[partner], next)
		}
		if i > 0 {
			j.step()
		}
	}
	// The best so far may have beaten only what had beaten the true one.
	for _, one := range c {
		own := g.groupOf[one].current()
		if own.best == one {
			continue
		}
		if match := j.match(ctx, own.best, one); match.IsCopy() && match.Better < 0 {
			own.best = one
		}
	}
	g.bests = slices.DeleteFunc(slices.Clone(c), func(one *content) bool { return !g.isBest(one) })
	for _, one := range c {
		if !g.isBest(one) {
			g.confirm(ctx, one)
		}
		if g.isBest(one) {
			groups = append(groups, g.groupOf[one].current())
		}
	}
	return groups
}

func (g grouping) isBest(c *content) bool { return g.groupOf[c].current().best == c }

// current follows the groups that took one another over.
func (g *group) current() *group {
	for g.takenOver != nil {
		g = g.takenOver
	}
	return g
}

// A rival is a group whose best a content matches.
type rival struct {
	*group
	// match has the best first.
	match pixels.Match
}

const (
	// fewRivals is how many bests a content is compared with at first.
	fewRivals = 5
	// manyRivals is how many it may be compared with, if it fits more than one.
	manyRivals = 40
)

// rivals compares a content with the bests of its own group and of some others' groups.
// It returns those that match, the nearest first.
func (g grouping) rivals(ctx context.Context, c *content, others []*content, maxTried int) (rivals []rival) {
	var tried []*group
	for _, near := range append([]*content{c}, others...) {
		if g.groupOf[near] == nil || len(tried) == maxTried {
			continue
		}
		other := g.groupOf[near].current()
		if slices.Contains(tried, other) {
			continue
		}
		tried = append(tried, other)
		if match := g.match(ctx, other.best, c); match.Relation != pixels.Different {
			rivals = append(rivals, rival{other, match})
		}
	}
	slices.SortStableFunc(rivals, func(a, b rival) int { return pixels.CompareNearness(a.match, b.match) })
	return rivals
}

// enter puts a content with its nearest rival, unless it is better. It then takes
// over all the rivals that it beats.
func (g grouping) enter(ctx context.Context, c *content) {
	rivals := g.rivals(ctx, c, c.partners, fewRivals)
	if len(rivals) > 0 && !rivals[0].losesTo(c) {
		g.groupOf[c] = rivals[0].group
		return
	}
	g.groupOf[c] = &group{best: c}
	for _, r := range rivals {
		if r.losesTo(c) {
			r.takenOver = g.groupOf[c]
		}
	}
}

func (r rival) losesTo(c *content) bool {
	if r.match.Better == 0 {
		return r.match.IsCopy() && compareFiles(c.files[0], r.best.files[0]) < 0
	}
	return r.match.IsCopy() && r.match.Better < 0
}

// confirm adds a content to the nearest group whose best it is a copy of, or else
// leaves it on its own. If another best is as near, the content is too small or too
// coarse to show what tells the two apart.
func (g grouping) confirm(ctx context.Context, c *content) {
	rivals := g.rivals(ctx, c, g.neighbors[c], fewRivals)
	// Where it fits several, as in a burst, its own original may be yet another.
	triedAll := len(rivals) > 1 && len(g.bests) <= manyRivals
	if triedAll {
		rivals = g.rivals(ctx, c, g.bests, manyRivals)
	}
	if len(rivals) == 0 || rivals[0].match.IsCopy() && rivals[0].match.Better < 0 {
		g.groupOf[c] = &group{best: c}
		return
	}
	nearest := rivals[0]
	g.groupOf[c] = nearest.group
	member := related{content: c, match: nearest.match}
	switch {
	case !nearest.match.IsCopy():
		member.doubt = DoubtHidden
	case len(rivals) > 1 && rivals[1].match.IsCopy() && !nearest.match.ClearlyNearer(rivals[1].match, triedAll):
		member.doubt = DoubtAmbiguous
	case g.hasOtherShot(ctx, nearest.group, c):
		member.doubt = DoubtOtherShot
	default:
		nearest.copies = append(nearest.copies, member)
		return
	}
	nearest.unsure = append(nearest.unsure, member)
}

// hasOtherShot reports whether a group has a copy that was saved just as a content was,
// and yet differs from it. Only one of the two can then be the best's picture.
func (g grouping) hasOtherShot(ctx context.Context, in *group, c *content) bool {
	own := c.record()
	at := slices.IndexFunc(in.copies, func(other related) bool {
		record := other.record()
		sameKind := record.Format == own.Format && record.Width == own.Width && record.Height == own.Height
		return sameKind && 50*max(record.Bytes-own.Bytes, own.Bytes-record.Bytes) < own.Bytes
	})
	return at >= 0 && in.copies[at].match.Relation != pixels.Resized &&
		g.match(ctx, in.copies[at].content, c).Relation == pixels.Different
}
