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

// A rival is the best of a group so far, which a content has matched.
type rival struct {
	group *group
	// match has the rival first.
	match pixels.Match
}

// group compares each content with the bests of its partners' groups. It takes
// over those groups if it is better, and else joins the nearest.
func (j *judge) group(ctx context.Context, c cluster) (groups []*group) {
	groupOf := make(map[*content]*group, len(c))
	for i, next := range c {
		rivals := j.rivals(ctx, next, groupOf)
		own := &group{best: next}
		var stronger []rival
		for _, r := range rivals {
			if !r.match.IsCopy() || isBetter(r.group.best, next, r.match) {
				stronger = append(stronger, r)
			}
		}
		if len(stronger) > 0 {
			own = join(next, stronger)
		} else {
			groups = append(groups, own)
			for _, beaten := range rivals {
				groups = append(groups, j.takeOver(ctx, own, beaten.group, groupOf)...)
			}
		}
		groupOf[next] = own
		if i > 0 {
			j.step()
		}
	}
	return slices.DeleteFunc(groups, func(g *group) bool { return g.best == nil })
}

// rivals returns the groups of a content's partners whose bests it matches, the nearest first.
func (j *judge) rivals(ctx context.Context, c *content, groupOf map[*content]*group) (rivals []rival) {
	var tried []*group
	for _, partner := range c.partners {
		g := groupOf[partner]
		if slices.Contains(tried, g) {
			continue
		}
		tried = append(tried, g)
		if match := j.match(ctx, g.best, c); match.Relation != pixels.Different {
			rivals = append(rivals, rival{g, match})
		}
	}
	slices.SortStableFunc(rivals, func(a, b rival) int { return pixels.CompareNearness(a.match, b.match) })
	return rivals
}

// isBetter reports whether to keep the first of two copies.
func isBetter(a, b *content, match pixels.Match) bool {
	if match.Better != 0 {
		return match.Better > 0
	}
	return compareFiles(a.files[0], b.files[0]) < 0
}

// join adds a content to the nearest of the groups that it fits. If another is
// as near, it is too small or too coarse to show what tells their bests apart.
func join(c *content, fitting []rival) *group {
	nearest := fitting[0]
	g := nearest.group
	switch {
	case !nearest.match.IsCopy():
		g.unsure = append(g.unsure, related{c, nearest.match, DoubtHidden})
	case len(fitting) > 1 && fitting[1].match.IsCopy() && !nearest.match.ClearlyNearer(fitting[1].match):
		g.unsure = append(g.unsure, related{c, nearest.match, DoubtAmbiguous})
	default:
		g.copies = append(g.copies, related{c, nearest.match, ""})
	}
	return g
}

// takeOver empties a group into one with a better best. A copy of a copy is not
// taken on trust: each is compared again, and one that fails is left on its own.
func (j *judge) takeOver(ctx context.Context, winner, beaten *group, groupOf map[*content]*group) (left []*group) {
	for _, old := range slices.Concat([]related{{content: beaten.best}}, beaten.copies, beaten.unsure) {
		old.match = j.match(ctx, winner.best, old.content)
		groupOf[old.content] = winner
		switch {
		case old.match.Relation == pixels.Different || old.match.Better < 0 && old.match.Relation == pixels.Resized:
			groupOf[old.content] = &group{best: old.content}
			left = append(left, groupOf[old.content])
		case !old.match.IsCopy():
			old.doubt = DoubtHidden
			fallthrough
		case old.doubt != "":
			winner.unsure = append(winner.unsure, old)
		default:
			winner.copies = append(winner.copies, old)
		}
	}
	*beaten = group{}
	return left
}
