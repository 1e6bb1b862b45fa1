package search

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/look"
	"github.com/huedex/huedex/method/vector"
	"github.com/huedex/huedex/query"
)

// addTerms gives the selection a term for each method that ranks the examples, and one for
// the colors. A picture's score is their product.
func (p *Plan) addTerms(ctx context.Context) error {
	named, err := p.namedMethod()
	if err != nil {
		return err
	}
	parts, err := p.bind(named)
	hasWanted := len(p.query.Like)+len(p.query.Vectors) > 0
	if err == nil && hasWanted {
		err = p.addExamples(ctx, parts)
	}
	if err == nil && p.hasColors() {
		err = p.addColors(parts)
	}
	if err == nil && !hasWanted && len(p.query.Unlike) > 0 {
		err = p.addAversion(ctx, parts)
	}
	if len(parts) > 1 && p.lead.Spec == parts[0].Spec {
		p.lead = named
	}
	return err
}

// namedMethod returns the method that the query names, or else the default for its examples.
func (p *Plan) namedMethod() (method.Configured, error) {
	if p.query.Method != "" {
		return p.Methods.ParseCombined(p.query.Method)
	}
	columns, err := p.Columns()
	if err != nil {
		return method.Configured{}, err
	}
	forPictures := p.BuiltIn(look.Definition)
	isLook := func(column store.Column) bool { return column.Spec == forPictures.Column().Spec }
	if len(columns) > 0 && !slices.ContainsFunc(columns, isLook) {
		forPictures, err = p.Methods.Parse(columns[0].Spec)
	}
	if err != nil || len(p.query.Vectors) == 0 {
		return forPictures, err
	}
	var specs []string
	if len(p.query.Like) > 0 {
		specs = append(specs, forPictures.Spec)
	}
	for _, name := range slices.Sorted(maps.Keys(p.query.Vectors)) {
		specs = append(specs, vector.Spec(name))
	}
	return p.Methods.ParseCombined(strings.Join(specs, "+"))
}

// bind returns a method's parts, ready for this index. Users' vectors come last, since the
// first term may be scanned twice, and theirs is the slowest scan.
func (s *Snapshot) bind(m method.Configured) ([]method.Part, error) {
	var extracted, supplied []method.Part
	for _, part := range m.Parts() {
		if !part.Column().Supplied {
			extracted = append(extracted, part)
			continue
		}
		columns, err := s.Columns()
		if err == nil {
			part.Configured, err = ingest.Bind(columns, part.Configured)
		}
		if err != nil {
			return nil, err
		}
		supplied = append(supplied, part)
	}
	return append(extracted, supplied...), nil
}

// sampleFor returns the sample that balances a part, or nil if it needs none. Methods that rank
// together need one. So do users' vectors beside colors, since their cosines may lie close together.
func (p *Plan) sampleFor(part method.Part) ([][]byte, error) {
	column, err := p.Column(part.Configured)
	needed := part.Weight < 1 || part.Column().Supplied && p.hasColors()
	if err != nil || !needed {
		return nil, err
	}
	if sample, taken := p.samples[column]; taken {
		return sample, nil
	}
	if p.samples == nil {
		p.samples = map[store.Column][][]byte{}
	}
	p.samples[column], err = p.sample(column)
	return p.samples[column], err
}

func (p *Plan) addTerm(part method.Part, scorer method.Scorer) error {
	sample, err := p.sampleFor(part)
	if err != nil {
		return err
	}
	if sample != nil {
		scorer = method.Balance(scorer, part.Weight, sample)
	}
	column := ingest.ColumnOf(part)
	if len(p.Selection.Terms) == 0 {
		p.lead = part.Configured
	}
	p.Selection.Terms = append(p.Selection.Terms, store.Term{Column: column, Scorer: scorer})
	return nil
}

func (p *Plan) addExamples(ctx context.Context, parts []method.Part) error {
	unused := maps.Clone(p.query.Vectors)
	for _, part := range parts {
		sample, err := p.sampleFor(part)
		if err != nil {
			return err
		}
		examples := method.Query{Background: p.query.Background, Sample: sample}
		for name, values := range p.query.Vectors {
			if vector.Spec(name) == part.Column().Spec {
				examples.Vector = append([]float32{}, values...)
				delete(unused, name)
			}
		}
		// Beside a given vector, a picture that has none counts only for the other methods.
		optional := examples.Vector != nil && len(parts) > 1
		if examples.Likes, err = p.describeExamples(ctx, part.Configured, p.query.Like, optional); err != nil {
			return err
		}
		if examples.Unlikes, err = p.describeExamples(ctx, part.Configured, p.query.Unlike, optional); err != nil {
			return err
		}
		scorer, err := part.Prepare(examples)
		if errors.Is(err, method.ErrUnanswerable) {
			err = fmt.Errorf("%s: %w", part.Spec, err)
		}
		if err != nil {
			return store.Mark(store.ErrInvalid, err)
		}
		if err := p.addTerm(part, scorer); err != nil {
			return err
		}
	}
	for name := range unused {
		return store.Invalidf("the method does not use the vector %s; add %s to it", name, vector.Spec(name))
	}
	return nil
}

// addColors uses the named methods if they can answer, as sch11 and dsch can. Beside an example,
// methods that cannot leave the colors to the method color.
func (p *Plan) addColors(parts []method.Part) error {
	byColor := p.colorMethod().Parts()
	if p.query.Method == "" {
		parts = byColor
	}
	scorers, err := prepareAll(parts, p.colors)
	hasExamples := len(p.query.Like)+len(p.query.Unlike)+len(p.query.Vectors) > 0
	if errors.Is(err, method.ErrUnanswerable) && hasExamples {
		parts = byColor
		scorers, err = prepareAll(parts, p.colors)
	}
	if errors.Is(err, method.ErrUnanswerable) && parts[len(scorers)].Spec != byColor[0].Spec {
		err = fmt.Errorf("%s: %w; to search by color, leave the method out", parts[len(scorers)].Spec, err)
	}
	if err != nil {
		return store.Mark(store.ErrInvalid, err)
	}
	for i, part := range parts {
		if err := p.addTerm(part, scorers[i]); err != nil {
			return err
		}
	}
	isCondition := func(part query.Part) bool { return part.Amount >= query.AtLeast }
	if p.colors.Colors != nil && slices.ContainsFunc(p.colors.Colors.Parts, isCondition) {
		p.conditions = p.Selection.Terms[len(p.Selection.Terms)-len(parts):]
	}
	return nil
}

// prepareAll returns the parts' scorers, up to the first that fails.
func prepareAll(parts []method.Part, q method.Query) ([]method.Scorer, error) {
	var scorers []method.Scorer
	for _, part := range parts {
		scorer, err := part.Prepare(q)
		if err != nil {
			return scorers, err
		}
		scorers = append(scorers, scorer)
	}
	return scorers, nil
}

// addAversion ranks by distance from the unwanted pictures, when there is no wanted one.
func (p *Plan) addAversion(ctx context.Context, parts []method.Part) error {
	for _, part := range parts {
		unlikes, err := p.describeExamples(ctx, part.Configured, p.query.Unlike, false)
		if err != nil {
			return err
		}
		scorer, err := method.Avoid(part, unlikes, p.query.Background)
		if err != nil {
			return store.Mark(store.ErrInvalid, err)
		}
		part.Raw = ""
		if err := p.addTerm(part, scorer); err != nil {
			return err
		}
	}
	return nil
}

// describeExamples returns the pictures' descriptors, and notes which of them are indexed.
// If they are optional, it leaves out the pictures for which the user has stored no vector.
func (p *Plan) describeExamples(
	ctx context.Context, m method.Configured, sources []Source, optional bool,
) ([][]byte, error) {
	if _, err := p.Column(m); err != nil {
		return nil, err
	}
	var descriptors [][]byte
	for _, source := range sources {
		id, descriptor, err := p.Describe(ctx, m, source)
		if optional && errors.Is(err, errNoVector) {
			continue
		}
		if err != nil {
			return nil, err
		}
		descriptors = append(descriptors, descriptor)
		if id != 0 {
			p.examples = append(p.examples, id)
		}
	}
	return descriptors, nil
}

// sampleSize is the most pictures from which a method's usual scores are taken.
const sampleSize = 512

// sample returns the descriptors of pictures from all over the index, in order of id. It takes
// every 2ⁿth id, so it is the same on every store, and seldom changes between two pages.
func (s *Snapshot) sample(column store.Column) ([][]byte, error) {
	last, err := s.LastID()
	if err != nil {
		return nil, err
	}
	stride := store.ID(1) << bits.Len64(uint64(max(0, last-ingest.FirstID))/sampleSize)
	var ids store.IDs
	for id := store.ID(ingest.FirstID); id <= last; id += stride {
		ids = append(ids, id)
	}
	sample, err := s.descriptorsOf(ids, column)
	if err == nil && len(sample) < sampleSize/8 && stride > 1 {
		// Few of the ids that were ever given have this descriptor now.
		var first []store.Record
		first, err = s.List(store.Listing{Filter: store.Not{Filter: store.Lacks{Column: column}}, Limit: sampleSize})
		if err == nil {
			sample, err = s.descriptorsOf(store.RecordIDs(first), column)
		}
	}
	descriptors := make([][]byte, 0, len(sample))
	for _, id := range slices.Sorted(maps.Keys(sample)) {
		descriptors = append(descriptors, sample[id])
	}
	return descriptors, err
}

// descriptorsOf returns a column's descriptors for those of the pictures that have one.
func (s *Snapshot) descriptorsOf(ids store.IDs, column store.Column) (map[store.ID][]byte, error) {
	found := make(map[store.ID][]byte, len(ids))
	all := make([]byte, 0, len(ids)*column.Width)
	err := s.Rows(store.Selection{Filter: ids}, []store.Column{column}, func(id store.ID, cells [][]byte) error {
		all = append(all, cells[0]...)
		found[id] = all[len(all)-column.Width:]
		return nil
	})
	return found, err
}
