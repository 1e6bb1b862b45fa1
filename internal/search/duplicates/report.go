package duplicates

import (
	"cmp"
	"slices"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/search/duplicates/pixels"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method/fingerprint"
	"github.com/huedex/huedex/tag"
)

// Result has the fields of huedex.Duplicates, which documents them.
type Result struct {
	Copies, Versions, Unconfirmed []Group
	Uncovered, BetterThanArchive  int
	// Roots has the folders of the records.
	Roots crawl.Roots
}

// A Group starts with its best member.
type Group []Member

// Exact reports whether all the members are confirmed to have the same bytes.
func (g Group) Exact() bool {
	return !slices.ContainsFunc(g[1:], func(member Member) bool { return member.Relation != SameBytes })
}

// Region is a part of a picture.
type Region = pixels.Region

// Member has the fields of huedex.Member, which documents them.
type Member struct {
	// Names has the picture's record, and then those of its links.
	Names       []store.Record
	Relation    string
	Of          string
	Reason      string
	ExtraTags   tag.Set
	Changes     []string
	Frame       *Region
	Differences []Region
}

// The relations of a member.
const (
	Best         = "best"
	SameBytes    = "same_bytes"
	SamePixels   = "same_pixels"
	Recompressed = "recompressed"
	Resized      = "resized"
	Version      = "version"
	Unconfirmed  = "unconfirmed"
)

// The reasons why a picture is unconfirmed.
const (
	DoubtOffline    = "offline or gone"
	DoubtOtherHost  = "on another host"
	DoubtOutside    = "a link that leads out of the indexed folders"
	DoubtReduced    = "only a reduced copy is kept"
	DoubtChanged    = "changed since it was indexed"
	DoubtUnreadable = "cannot be read"
	DoubtHidden     = "holds more than can be compared"
	DoubtAmbiguous  = "fits several different pictures"
	DoubtOtherShot  = "differs from another of the copies"
)

var relations = map[pixels.Relation]string{
	pixels.SamePixels: SamePixels, pixels.Recompressed: Recompressed, pixels.Resized: Resized,
}

// reasons say why the better of two copies is better, and why the other is not.
var reasons = map[pixels.Reason]struct{ best, spare string }{
	pixels.MoreDetail:     {"the most detail", "has less detail"},
	pixels.LessCompressed: {"the least compressed", "is more compressed"},
	pixels.MoreDepth:      {"the most bits of color", "has fewer bits of color"},
	pixels.NotEnlarged:    {"the most real detail", "is an enlargement"},
	pixels.NotSavedAgain:  {"the source of the others", "was saved again"},
	pixels.CameraOriginal: {"the camera's original", "is an export"},
	pixels.MoreMetadata:   {"the most metadata", "has less metadata"},
}

func newMember(f *file, relation string, of *file, reason string) Member {
	member := Member{Relation: relation, Reason: reason}
	if of != nil {
		member.Of = of.record().ID.String()
	}
	for _, n := range f.names {
		// An archive's link to a spare file is not for deleting.
		if f.archived() || !n.archived {
			member.Names = append(member.Names, n.Record)
		}
	}
	return member
}

func (f *file) archived() bool { return f.names[0].archived }

func (r *run) reportCopies(groups []*group) {
	for _, g := range groups {
		best := g.best.files[0]
		if r.archive != nil && !best.archived() {
			if slices.ContainsFunc(g.copies, func(c related) bool { return c.files[0].archived() }) {
				r.result.BetterThanArchive++
			}
			continue
		}
		if members := g.members(); len(members) > 1 {
			r.result.Copies = append(r.result.Copies, members)
		}
		unsure := Group{newMember(best, Best, nil, "")}
		for _, c := range g.unsure {
			for _, f := range c.files {
				if !f.archived() {
					unsure = append(unsure, newMember(f, Unconfirmed, best, c.doubt))
				}
			}
		}
		if len(unsure) > 1 {
			r.result.Unconfirmed = append(r.result.Unconfirmed, unsure)
		}
	}
}

// members lists the best and its spare copies, the most alike first. A file of the archive is never spare.
func (g *group) members() Group {
	best := g.best.files[0]
	members := Group{newMember(best, Best, nil, "")}
	slices.SortStableFunc(g.copies, func(a, b related) int { return cmp.Compare(b.match.Relation, a.match.Relation) })
	// The reason for the best is the one that decided the closest contest.
	decided := pixels.NoReason
	for _, c := range slices.Concat([]related{{content: g.best}}, g.copies) {
		var first *file
		if c.content == g.best {
			first = best
		}
		for _, f := range c.files {
			if f == best || f.archived() {
				continue
			}
			member := newMember(f, SameBytes, first, "")
			if first == nil {
				first = f
				member = c.describe(f, best)
			}
			member.ExtraTags = extraTags(best.record(), member.Names)
			members = append(members, member)
			if c.match.Better > 0 && c.match.Reason > decided {
				decided = c.match.Reason
				members[0].Reason = reasons[decided].best
			} else if members[0].Reason == "" {
				_, members[0].Reason = prefer(best, f)
			}
		}
	}
	return members
}

func (c related) describe(f, best *file) Member {
	member := newMember(f, relations[c.match.Relation], best, "")
	if c.match.Better > 0 {
		member.Reason = reasons[c.match.Reason].spare
	}
	if c.match.Peak > 0 {
		member.Differences = []Region{c.match.Where}
	}
	return member
}

// reportUnconfirmed lists each file that could not be read under the first picture
// whose fingerprint is that of a copy. A readable one is preferred.
func (r *run) reportUnconfirmed(c *crowd) {
	var firsts, doubtful []*file
	for _, one := range c.contents {
		if !one.unreadable.Load() {
			firsts = append(firsts, one.files[0])
			continue
		}
		for _, f := range one.files {
			f.doubt = DoubtUnreadable
		}
	}
	for _, f := range c.files {
		if f.doubt != "" {
			doubtful = append(doubtful, f)
		}
	}
	byHash := map[store.Hash]*file{}
	for _, f := range firsts {
		byHash[f.record().Hash] = f
	}
	places := map[*file]int{}
	for _, f := range doubtful {
		first := byHash[f.record().Hash]
		if first == nil || !r.mayPair(first, f) {
			first = r.firstAlike(c, firsts, f)
		}
		if first == nil {
			firsts = append(firsts, f)
			byHash[f.record().Hash] = f
			continue
		}
		if _, listed := places[first]; !listed {
			places[first] = len(r.result.Unconfirmed)
			head := newMember(first, Best, nil, "")
			if first.doubt != "" {
				head = newMember(first, Unconfirmed, nil, first.doubt)
			}
			r.result.Unconfirmed = append(r.result.Unconfirmed, Group{head})
		}
		listed := &r.result.Unconfirmed[places[first]]
		*listed = append(*listed, newMember(f, Unconfirmed, first, f.doubt))
	}
}

func (r *run) firstAlike(c *crowd, firsts []*file, f *file) *file {
	for _, first := range firsts {
		if r.mayPair(first, f) && fingerprint.Within(c.prints[first.record().ID], c.prints[f.record().ID], 1) {
			return first
		}
	}
	return nil
}

// mayPair reports whether two files would be listed together if they proved to be copies.
func (r *run) mayPair(a, b *file) bool {
	if r.archive != nil && a.archived() == b.archived() {
		return false
	}
	return a.record().Hash == b.record().Hash || showsAll(a.record().Format) && showsAll(b.record().Format)
}

// sort puts first the groups whose other members take the most bytes.
func (r *Result) sort() {
	spare := func(g Group) (bytes int64) {
		for _, member := range g[1:] {
			bytes += member.Names[0].Bytes
		}
		return bytes
	}
	for _, groups := range [][]Group{r.Copies, r.Versions, r.Unconfirmed} {
		slices.SortStableFunc(groups, func(a, b Group) int {
			return cmp.Or(cmp.Compare(spare(b), spare(a)), cmp.Compare(a[0].Names[0].ID, b[0].Names[0].ID))
		})
	}
}
