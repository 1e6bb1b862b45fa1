package duplicates

import (
	"cmp"
	"context"
	"slices"

	"github.com/huedex/huedex/internal/search"
	"github.com/huedex/huedex/internal/search/duplicates/pixels"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/look"
	"github.com/huedex/huedex/picture"
)

// A picture's candidates are its nearest by look, and the nearest to each of its disguises.
const (
	nearestKept, nearestScore     = 5, 0.4
	disguisedKept, disguisedScore = 2, 0.6
)

// A subject is a distinct picture: a content that stands for its copies too.
type subject struct {
	*content
	// records counts its names and those of its copies, all of which a search finds.
	records int
	// candidates are the numbers of the subjects that look like it.
	candidates []int
	// derived counts the subjects that it seems to have been made from, less those made from it.
	derived int
}

// An editFinder finds the versions among the subjects of a run.
type editFinder struct {
	*run
	look     method.Configured
	subjects []subject
	numbers  map[store.ID]int
}

func (r *run) findVersions(ctx context.Context, groups []*group) error {
	f := &editFinder{run: r, look: r.reader.BuiltIn(look.Definition), numbers: map[store.ID]int{}}
	if err := f.gatherSubjects(ctx, groups); err != nil {
		return err
	}
	r.expect(len(f.subjects))
	err := r.each(ctx, len(f.subjects), func(i int) error {
		defer r.step()
		return f.findCandidates(ctx, i)
	})
	if err != nil {
		return err
	}
	families, err := f.findFamilies(ctx)
	if err != nil {
		return err
	}
	found := make([][]Group, len(families))
	err = r.each(ctx, len(families), func(i int) error {
		found[i] = f.describe(ctx, families[i])
		return nil
	})
	r.result.Versions = slices.Concat(found...)
	return err
}

// gatherSubjects makes a subject of each group of copies, and of each other picture that can be read.
func (f *editFinder) gatherSubjects(ctx context.Context, groups []*group) error {
	for _, g := range groups {
		f.addSubject(g)
	}
	others := slices.DeleteFunc(f.ids, func(id store.ID) bool {
		_, known := f.numbers[id]
		return known
	})
	files, err := f.readFiles(ctx, others, showsAll)
	if err != nil {
		return err
	}
	_, contents := gather(others, files)
	for _, c := range contents {
		f.addSubject(&group{best: c})
	}
	all := make([]*content, len(f.subjects))
	for i, s := range f.subjects {
		all[i] = s.content
	}
	return f.memory.load(ctx, all)
}

func (f *editFinder) addSubject(g *group) {
	if !showsAll(g.best.record().Format) {
		return
	}
	s := subject{content: g.best}
	for _, c := range slices.Concat([]related{{content: g.best}}, g.copies, g.unsure) {
		for _, one := range c.files {
			for _, n := range one.names {
				f.numbers[n.ID] = len(f.subjects)
				s.records++
			}
		}
	}
	f.subjects = append(f.subjects, s)
}

// looks returns the descriptors of a content and then of its disguises, or none if it cannot be read.
func (f *editFinder) looks(ctx context.Context, c *content) (looks [][]byte) {
	version := f.look.Column().Version
	f.memory.read(c.digest, func(note *contentNote) {
		if note.LookVersion == version {
			looks = note.Looks
		}
	})
	if looks != nil {
		return looks
	}
	data, err := f.read(ctx, c)
	if err != nil {
		return nil
	}
	decoded, _, err := f.reader.Decoder.Decode(ctx, data, 2*picture.WorkingSide)
	if err != nil {
		return nil
	}
	for _, form := range append([]*picture.Picture{decoded.Reduce(picture.WorkingSide)}, pixels.Disguises(decoded)...) {
		looks = append(looks, method.Descriptor(f.look, form))
		form.Release()
	}
	f.memory.change(ctx, c.digest, func(note *contentNote) { note.Looks, note.LookVersion = looks, version })
	return looks
}

func (f *editFinder) findCandidates(ctx context.Context, number int) error {
	own := &f.subjects[number]
	looks := f.looks(ctx, own.content)
	var err error
	own.candidates, err = search.Read(ctx, f.reader, func(s *search.Snapshot) (candidates []int, err error) {
		column, err := s.Column(f.look)
		if err != nil {
			return nil, err
		}
		kept, least := nearestKept, nearestScore
		for _, descriptor := range looks {
			scorer, err := f.look.Prepare(method.Query{Likes: [][]byte{descriptor}})
			if err != nil {
				return nil, err
			}
			terms := []store.Term{{Column: column, Scorer: scorer}}
			selection := store.Selection{Terms: terms, Filter: f.selection.Filter, MinScore: least}
			found, err := s.Search(store.Plan{Selection: selection, Top: own.records + 3*kept, Threads: 1})
			if err != nil {
				return nil, err
			}
			candidates = append(candidates, f.firstOthers(number, found.Hits, kept)...)
			kept, least = disguisedKept, disguisedScore
		}
		return candidates, nil
	})
	return err
}

// firstOthers returns the first few subjects among some hits that could be listed with a subject.
func (f *editFinder) firstOthers(number int, hits []store.Hit, count int) (others []int) {
	for _, hit := range hits {
		other, known := f.numbers[hit.ID]
		if !known || other == number || len(others) == count || slices.Contains(others, other) {
			continue
		}
		if f.archive == nil || f.subjects[other].files[0].archived() != f.subjects[number].files[0].archived() {
			others = append(others, other)
		}
	}
	return others
}

// pairs lists each subject with each of its candidates once. It walks from one to
// the next, so that pairs which follow one another share their pictures.
func (f *editFinder) pairs() (pairs [][2]int) {
	visited := make([]bool, len(f.subjects))
	for start := range f.subjects {
		for pending := []int{start}; len(pending) > 0; {
			number := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			if visited[number] {
				continue
			}
			visited[number] = true
			candidates := f.subjects[number].candidates
			for i, other := range slices.Backward(candidates) {
				listed := visited[other] && slices.Contains(f.subjects[other].candidates, number)
				if !listed && !slices.Contains(candidates[:i], other) {
					pairs = append(pairs, [2]int{number, other})
					pending = append(pending, other)
				}
			}
		}
	}
	return pairs
}

// findFamilies aligns the candidates, and returns the subjects that edits link.
func (f *editFinder) findFamilies(ctx context.Context) ([][]int, error) {
	const pairsAtOnce = 128
	pairs := f.pairs()
	f.expect(len(pairs))
	edits := make([]pixels.Edit, len(pairs))
	err := f.each(ctx, (len(pairs)+pairsAtOnce-1)/pairsAtOnce, func(batch int) error {
		j := &judge{run: f.run}
		for i := batch * pairsAtOnce; i < min((batch+1)*pairsAtOnce, len(pairs)) && ctx.Err() == nil; i++ {
			edits[i] = j.edit(ctx, f.subjects[pairs[i][0]].content, f.subjects[pairs[i][1]].content)
			f.step()
		}
		return nil
	})
	linked := newSets(len(f.subjects))
	for i, edit := range edits {
		if edit.Found() {
			linked.join(pairs[i][0], pairs[i][1])
		}
		f.subjects[pairs[i][0]].derived -= int(edit.Original)
		f.subjects[pairs[i][1]].derived += int(edit.Original)
	}
	return linked.joined(), err
}

// describe aligns each of a family with the likeliest original. Those that are not
// its versions get the same chance among themselves, a few times over.
func (f *editFinder) describe(ctx context.Context, family []int) (groups []Group) {
	const maxOriginals = 4
	slices.SortStableFunc(family, func(i, j int) int {
		a, b := f.subjects[i], f.subjects[j]
		return cmp.Or(cmp.Compare(a.derived, b.derived), compareFiles(a.files[0], b.files[0]))
	})
	j := &judge{run: f.run}
	for tries := 0; len(family) > 1 && tries < maxOriginals; tries++ {
		original := f.subjects[family[0]]
		members := Group{newMember(original.files[0], Best, nil, "the likeliest original")}
		family = slices.DeleteFunc(family[1:], func(number int) bool {
			version := f.subjects[number]
			edit := j.edit(ctx, original.content, version.content)
			if edit.Found() {
				member := newMember(version.files[0], Version, original.files[0], "")
				member.Changes, member.Differences = edit.Second.Changes, edit.Second.Marks
				member.Frame = &edit.Second.Frame
				members = append(members, member)
			}
			return edit.Found()
		})
		if len(members) > 1 {
			groups = append(groups, members)
		}
	}
	return groups
}
