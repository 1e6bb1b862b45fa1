package huedex

import (
	"context"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/search"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/color"
	"github.com/huedex/huedex/query"
	"github.com/huedex/huedex/tag"
)

// The limits of a search: 20 hits unless more are asked for, a million at most,
// and 1,000 pictures in a query.
const (
	DefaultTop  = search.DefaultTop
	MaxTop      = search.MaxTop
	MaxExamples = search.MaxExamples
)

// Query says what to look for. Its parts combine as a product of scores. With
// only a filter, every picture that passes scores 1.
type Query struct {
	// Like are the wanted pictures: one is an example, and more are feedback.
	// Unlike are the unwanted ones. None of them is among the hits, but their copies are.
	Like, Unlike []Source
	// Vectors are further examples, such as a text's embedding, by the name that
	// [Index.SetVectors] stored theirs under.
	Vectors map[string][]float32
	// Text names colors, shares, places and moods, such as "teal 60%, coral 20%". Any other word,
	// as in "red dress", keeps the pictures that have it in a tag or in their name.
	Text string
	// Colors is a typed query, to use instead of Text.
	Colors *query.Query
	// Sketch is a rough painting, in which transparent means anything.
	Sketch Source
	// Background is how much of a backdrop counts among a picture's colors. The default is none.
	Background Background
	// Method is a spec such as "hist:metric=l2" or "look+vector:name=clip". The default is look
	// for examples, or the index's first method if it lacks look, and color for the rest.
	Method string

	Filter Filter
	// MinScore leaves out the pictures that score less.
	MinScore float64
	// GroupBy names a tag, such as a product's number. Of the pictures that share a value, only
	// the best is then a hit, and counts are of such groups. "file.hash" groups exact copies.
	GroupBy string

	// Top is the number of hits; 0 means DefaultTop.
	Top int
	// After is the Next of the page before.
	After string
	// Explain makes each hit say which of its colors answered which part of the query.
	Explain bool
	// Palette gives each hit up to this many of its main colors, if the index has the method color.
	Palette int
	// Sort arranges the page's hits by "hue", or by "lightness" from dark to light. They are still the best ones.
	Sort string
}

// Filter passes the pictures that meet all its conditions. The zero value passes every picture.
type Filter struct {
	// Where is a condition on tags and files, such as "category=shoes and price<50".
	Where string
	// And are more such conditions. Each is parsed alone, so none can undo another.
	And []string
	// IDs passes the pictures that have any of these ids.
	IDs []string
	// Folders passes the files under any of these paths.
	Folders []string
	// Types passes any of these formats, such as "jpeg" and "png".
	Types []string
	// MinWidth and MinHeight are in pixels.
	MinWidth, MinHeight int
	// Orientation is "landscape", "portrait" or "square".
	Orientation string
	// Taken is a year, month or day, or a range of them: "2024", "2023-06..2024-02-15", "2020..".
	Taken string
	// LiteralFolders compares folders, in Where too, as text with the paths that records
	// have. No link is followed, so a stranger's filter learns nothing of the disk.
	LiteralFolders bool
}

func (q Query) internal() search.Query {
	return search.Query{
		Like: unwrapSources(q.Like), Unlike: unwrapSources(q.Unlike), Vectors: q.Vectors,
		Text: q.Text, Colors: q.Colors, Sketch: q.Sketch.named, Background: q.Background,
		Method: q.Method, Filter: search.Filter(q.Filter), MinScore: q.MinScore, GroupBy: q.GroupBy,
		Top: q.Top, After: q.After, Explain: q.Explain, Palette: q.Palette, Sort: q.Sort,
	}
}

// Results is one page of hits, best first, with ties in order of id.
type Results struct {
	Hits []Hit
	// Reading says how the query's text was read, such as `red; with the word "dress"`.
	Reading string
	// Next continues the search, as [Query.After]. It is empty on the last page.
	Next string
	// Method is the spec that ranked the examples, or else the colors.
	Method string
	// Raw names what [Hit.Raw] holds, if anything.
	Raw method.RawKind
	// Uncovered counts the pictures that could not be compared, because they have
	// no descriptor for the method yet. [Index.Sync] gives them one.
	Uncovered int
}

// Hit is a picture that was found.
type Hit struct {
	Record
	// Score is in [0, 1], and higher is better.
	Score float64
	// Raw is a paper's own distance or similarity.
	Raw float64
	// Others counts the further pictures of the hit's group that the query selects; see [Query.GroupBy].
	Others  int
	Why     []Reason
	Palette []Swatch
}

func publicHits(roots crawl.Roots, hits []search.Hit) []Hit {
	return convertAll(hits, func(hit search.Hit) Hit {
		record := publicRecord(roots, hit.Record)
		return Hit{
			Record: record, Score: hit.Score, Raw: hit.Raw, Others: hit.Others, Why: hit.Why, Palette: hit.Palette,
		}
	})
}

// Reason says which of a hit's colors answer one part of a query, and how well.
type Reason = color.Reason

// Search returns the pictures that best match a query. In an embedded index the
// answer is exact: the same as comparing the query with every picture.
func (ix *Index) Search(ctx context.Context, q Query) (Results, error) {
	return search.Run(ctx, ix.reader, q.internal(), func(plan *search.Plan) (Results, error) {
		page, err := plan.Page(ctx)
		hits := publicHits(plan.Roots, page.Hits)
		return Results{
			Reading: plan.Reading,
			Hits:    hits, Next: page.Next, Method: page.Lead.Spec, Raw: page.Lead.Raw, Uncovered: page.Uncovered,
		}, err
	})
}

// ParseQuery reads a query's text as [Index.Search] does: with the index's color names, and its pictures' words.
func (ix *Index) ParseQuery(ctx context.Context, text string) (*query.Query, error) {
	return search.Read(ctx, ix.reader, func(s *search.Snapshot) (*query.Query, error) { return s.Parse(text) })
}

// ColorNames lists the user's own color names, in alphabetical order.
func (ix *Index) ColorNames(ctx context.Context) ([]query.Named, error) {
	return search.Read(ctx, ix.reader, (*search.Snapshot).ListNames)
}

// NameChange changes the user's own color names, in the order of its fields.
type NameChange struct {
	// Clear drops all the names.
	Clear bool
	// Remove drops these. It is an error if the index lacks one.
	Remove []string
	// Set adds names, or gives them another color. Package swatch reads them from files.
	Set []query.Named
}

// ChangeColorNames changes the names that the index adds to the query language, all or none.
// Case, accents, spaces and hyphens do not tell two names apart.
func (ix *Index) ChangeColorNames(ctx context.Context, change NameChange) error {
	pipeline, err := ix.writer(wholeIndex)
	if err != nil {
		return err
	}
	batch, err := search.Read(ctx, ix.reader, func(s *search.Snapshot) (*store.Batch, error) {
		return s.ChangeNames(search.NameChange(change))
	})
	if err != nil {
		return err
	}
	_, err = pipeline.Store.Apply(ctx, batch)
	return err
}

// CountOptions says what to count besides the pictures.
type CountOptions struct {
	// Tags are the names whose values to count.
	Tags []string
	// Values is the most values to list for each name; 0 means all.
	Values int
	// Colors lists colors to count, such as "red, teal, #ffcc00".
	Colors string
	// BasicColors counts the 11 basic names, if Colors is empty.
	BasicColors bool
}

// Counts says how many pictures there are, and how many have each tag value and color.
type Counts struct {
	Pictures int
	// Tags has each name's values, the most frequent first.
	Tags map[string][]ValueCount
	// Colors are in the order asked.
	Colors []ColorCount
}

// ValueCount is the number of Pictures that have a tag's Value.
type ValueCount = tag.Count

// ColorCount is the number of pictures that have a color, and of those that have mostly that color.
type ColorCount = color.Count

// Count counts the pictures that pass a query's filter and minimum score.
// The zero query is the whole index.
func (ix *Index) Count(ctx context.Context, q Query, options CountOptions) (Counts, error) {
	return search.Run(ctx, ix.reader, q.internal(), func(plan *search.Plan) (Counts, error) {
		counts, err := plan.Pictures().Count(search.CountOptions(options))
		return Counts(counts), err
	})
}

// CountAmong is [Index.Count] over some pictures, indexed or not.
func (ix *Index) CountAmong(
	ctx context.Context, pictures []Source, options CountOptions, background Background,
) (Counts, error) {
	return search.Read(ctx, ix.reader, func(s *search.Snapshot) (Counts, error) {
		given, err := s.Among(ctx, unwrapSources(pictures), background)
		if err != nil {
			return Counts{}, err
		}
		counts, err := given.Count(search.CountOptions(options))
		return Counts(counts), err
	})
}
