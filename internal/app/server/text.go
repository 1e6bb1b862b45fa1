package server

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/query"
	"github.com/huedex/huedex/swatch"
)

// textInput is a query's text, and edits to make in the order of the fields. With these a client,
// such as the page's bar and picker, changes a query without writing the language itself.
type textInput struct {
	Text    string   `query:"q"`
	Recolor int      `query:"recolor" minimum:"1" doc:"The part, counting from 1, that gets the given color."`
	Color   string   `query:"color" example:"#0f766e"`
	Remove  int      `query:"remove" minimum:"1" doc:"The part to drop, counting from 1."`
	Add     []string `query:"add,explode" maxItems:"32" doc:"Colors to append. The others' shares make room."`
	Shares  []int    `query:"share,explode" maxItems:"32" doc:"A percent for each part; 0 leaves a part as it is."`
}

func (s *Server) addTextRoutes() {
	add(s, public, "GET /v1/vocabulary", "vocabulary", "List the words of the query language", vocabulary)
	add(s, public, "GET /v1/query", "query", "Show how a query's text is understood, or edit it", readText)
	add(s, public, "GET /v1/names", "names", "List the index's own color names", listNames)
	add(s, write, "POST /v1/names", "import-names", "Import color names from ASE, GPL, CSS or CSV", importNames, "file")
	add(s, write, "DELETE /v1/names", "remove-names", "Remove color names, and list the rest", removeNames)
}

func vocabulary(c *call, _ *struct{}) (api.Vocabulary, error) {
	names, err := c.ix.ColorNames(c)
	return api.Vocabulary{Words: query.Context{Names: query.NewNames(names)}.Vocabulary()}, err
}

func listNames(c *call, _ *struct{}) (api.ColorNames, error) {
	names, err := c.ix.ColorNames(c)
	return api.NewColorNames(names), err
}

type importNamesInput struct {
	Clear bool `query:"clear" doc:"Drop the index's other color names."`
}

func importNames(c *call, in *importNamesInput) (api.ImportedNames, error) {
	if len(c.files) != 1 {
		return api.ImportedNames{}, invalidf("give one file, not %d", len(c.files))
	}
	list, err := swatch.Read(bytes.NewReader(c.files[0].data), "the file")
	if err != nil {
		return api.ImportedNames{}, invalidf("%v", err)
	}
	return api.NewImportedNames(list), c.ix.ChangeColorNames(c, huedex.NameChange{Clear: in.Clear, Set: list.Names})
}

type removeNamesInput struct {
	Names []string `query:"name,explode" maxItems:"1000"`
	All   bool     `query:"all"`
}

func removeNames(c *call, in *removeNamesInput) (api.ColorNames, error) {
	if in.All == (len(in.Names) > 0) {
		return api.ColorNames{}, invalidf("give either name or all")
	}
	if err := c.ix.ChangeColorNames(c, huedex.NameChange{Clear: in.All, Remove: in.Names}); err != nil {
		return api.ColorNames{}, err
	}
	return listNames(c, nil)
}

func parseText(c *call, text string) (*query.Query, error) {
	if strings.TrimSpace(text) == "" {
		return &query.Query{}, nil
	}
	return c.ix.ParseQuery(c, text)
}

func readText(c *call, in *textInput) (api.Query, error) {
	q, err := parseText(c, in.Text)
	if err != nil {
		return api.Query{}, err
	}
	if err := in.edit(c, q); err != nil {
		return api.Query{}, err
	}
	if len(q.Parts) > 0 {
		if err := q.Validate(); err != nil {
			return api.Query{}, invalidf("%v", err)
		}
	}
	return api.NewQuery(q), nil
}

func (in *textInput) edit(c *call, q *query.Query) (err error) {
	if max(in.Recolor, in.Remove) > len(q.Parts) {
		return invalidf("the query has only %d parts", len(q.Parts))
	}
	if in.Recolor > 0 {
		if q.Parts[in.Recolor-1].Color, err = parseColor(c, in.Color); err != nil {
			return err
		}
	}
	if in.Remove > 0 {
		q.Parts = slices.Delete(q.Parts, in.Remove-1, in.Remove)
	}
	for _, text := range in.Add {
		color, err := parseColor(c, text)
		if err != nil {
			return err
		}
		makeRoom(q.Parts)
		q.Parts = append(q.Parts, query.Part{Color: color})
	}
	return setShares(q.Parts, in.Shares)
}

func parseColor(c *call, text string) (query.Color, error) {
	parsed, err := c.ix.ParseQuery(c, text)
	if err != nil || len(parsed.Parts) != 1 {
		return nil, invalidf("%q is not one color", text)
	}
	return parsed.Parts[0].Color, nil
}

// makeRoom leaves an equal part of the picture for one more color, if the shares nearly fill it.
func makeRoom(parts []query.Part) {
	if totalShare(parts, query.About) > 0.9 {
		count := float64(len(slices.DeleteFunc(slices.Clone(parts), func(p query.Part) bool {
			return isMood(p) || p.Amount == query.None
		})))
		limitShares(parts, count/(count+1))
	}
}

func setShares(parts []query.Part, percents []int) error {
	for i, percent := range percents {
		if i >= len(parts) || percent < 0 || percent > 100 {
			return invalidf("share takes a percent from 0 to 100 for each of the %d parts", len(parts))
		}
		if percent > 0 {
			parts[i].Amount = query.About
			parts[i].Share = float64(percent) / 100
		}
	}
	if len(percents) > 0 {
		limitShares(parts, 1-totalShare(parts, query.AtLeast))
	}
	return nil
}

// limitShares scales the colors' target shares down, in whole percents, until they fit in a fraction of the picture.
func limitShares(parts []query.Part, room float64) {
	const slack = 1e-6 // for the rounding of floats
	total := totalShare(parts, query.About)
	for i, part := range parts {
		if total > room+slack && part.Amount == query.About && !isMood(part) {
			parts[i].Share = max(1, math.Floor(100*part.Share*room/total+slack)) / 100
		}
	}
}

func totalShare(parts []query.Part, amount query.Amount) (total float64) {
	for _, part := range parts {
		if part.Amount == amount && !isMood(part) {
			total += part.Share
		}
	}
	return total
}

// isMood reports whether a part's share is apart from those of the colors, which it overlaps.
func isMood(part query.Part) bool {
	_, isColor := query.Typical(query.Alternatives(part.Color)[0])
	return !isColor
}
