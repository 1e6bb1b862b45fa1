package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/app/export"
	"github.com/huedex/huedex/picture"
	"github.com/huedex/huedex/query"
)

type searchFlags struct {
	query          huedex.Query
	likes, unlikes []string
	vectors        []string
	sketch         string
	region         string
	sort           *choice
	// words are the arguments that make up the text.
	words      []string
	background func() huedex.Background
	display    display
}

func (a *app) searchCommand() *cobra.Command {
	var f searchFlags
	command := &cobra.Command{
		Use:   "search [PICTURE] [TEXT]",
		Short: "Find pictures by example, color, layout or sketch",
		Long: `Find pictures by example, color, layout or sketch. They all combine.

An argument that names a picture is an example; the rest is query text.
` + pictureArgumentHelp + `

Query text is a list of colors, each with a share or a place if you like:
  colors   red, burnt orange, dusty teal, red or pink, #0f766e, rgb(...), cmyk(...)
  shares   teal 60%, mostly blue, a touch of red, at least 20% red, no green
  places   blue on top, green at the bottom, red in the center, yellow top left
  moods    black and white, pastel, colorful, warm, cool, earth tones, autumn
  schemes  monochrome blue, teal and its complement, copy space on the left
Any other word, as in "red dress", is looked for in tags and file names.

In a pipe, each line is a score, a tab and a path.`,
		Example: `  huedex search photo.jpg
  huedex search "teal 60%, coral 20%"
  huedex search "blue on top, green at the bottom" --explain
  huedex search "navy shirt" --sort lightness
  huedex search photo.jpg --region 25%,25%,50%,50%
  huedex search --sketch sketch.png
  huedex search photo.jpg --like a.jpg --unlike b.jpg
  huedex search photo.jpg --method dsch --top 50
  huedex search "mostly red" --orientation portrait --print0 | xargs -0 ls -l`,
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			q, err := a.buildQuery(ctx, &f, args)
			if err != nil {
				return err
			}
			err = a.withIndex(ctx, func(ix *huedex.Index) error { return a.search(ctx, ix, q, f.display) })
			return pointAtFault(err, f.words)
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&f.likes, "like", nil, "more like this `picture` (repeatable)")
	flags.StringArrayVar(&f.unlikes, "unlike", nil, "less like this `picture` (repeatable)")
	flags.StringVar(&f.sketch, "sketch", "", "a rough painting in a `file`, where transparent means anything")
	flags.StringArrayVar(&f.vectors, "vector", nil, "an example that is a vector, as `NAME=FILE` in .npy or JSON")
	addMethodFlag(command, &f.query.Method, "",
		"the `method`, or several as in look+2*dsch (default: look for examples, color for the rest)")
	flags.IntVarP(&f.query.Top, "top", "n", huedex.DefaultTop, "the `number` of hits")
	flags.Float64Var(&f.query.MinScore, "min-score", 0, "leave out hits with a lower `score`, from 0 to 1")
	flags.StringVar(&f.query.GroupBy, "group-by", "",
		"give only the best picture for each value of this `tag`; file.hash folds exact copies")
	flags.BoolVar(&f.query.Explain, "explain", false, "say which colors of each hit answered which part of the query")
	addRegionFlag(command, &f.region)
	f.sort = addChoiceFlag(command, "sort", "how to arrange the hits", "score", "hue", "lightness")
	f.background = addBackgroundFlag(command)
	addFilterFlags(command, &f.query.Filter)
	f.display.addFlags(command)
	flags.SortFlags = false
	return command
}

func (a *app) buildQuery(ctx context.Context, f *searchFlags, args []string) (q huedex.Query, err error) {
	q = f.query
	var examples []string
	for _, argument := range args {
		if namesPicture(argument) {
			examples = append(examples, argument)
		} else {
			f.words = append(f.words, argument)
		}
	}
	q.Text = strings.Join(f.words, " ")
	q.Sort = f.sort.value
	q.Background = f.background()
	hasPictures := len(examples)+len(f.likes)+len(f.unlikes)+len(f.vectors) > 0 || f.sketch != ""
	if err := checkNoneIsAPath(f.words); err != nil {
		return q, err
	}
	switch {
	case !hasPictures && strings.TrimSpace(q.Text) == "" && !api.Narrows(q.Filter):
		return q, usagef(`say what to look for: a picture, or colors such as "teal 60%%, coral 20%%" (quote #hex)`)
	case q.Top < 1:
		return q, usagef("--top must be at least 1")
	case a.json && f.display.print0, f.display.format.value != "text" && (a.json || f.display.print0):
		return q, usagef("give only one of --json, --format and --print0")
	}
	if q.Method != "" {
		if _, err := huedex.CombinedMethod(q.Method); err != nil {
			return q, err
		}
	}
	if q.Vectors, err = queryVectors(f.vectors); err != nil {
		return q, err
	}
	if q.Like, err = a.sources(ctx, append(examples, f.likes...)); err != nil {
		return q, err
	}
	if err := api.CropFirst(q.Like, f.region); err != nil {
		return q, err
	}
	if q.Unlike, err = a.sources(ctx, f.unlikes); err != nil || f.sketch == "" {
		return q, err
	}
	q.Sketch, err = a.source(ctx, f.sketch)
	return q, err
}

func addRegionFlag(command *cobra.Command, region *string) {
	command.Flags().StringVar(region, "region", "", "use only this part of the picture: `X,Y,W,H` in pixels or percent")
}

// checkNoneIsAPath refuses a word that was meant to be a file, whose parts might otherwise be found in tags.
func checkNoneIsAPath(words []string) error {
	for _, word := range words {
		isFolder := isDir(word) && strings.ContainsAny(word, `/\.`)
		isFile := picture.ClaimsPicture(word) || strings.ContainsAny(word, `/\`) && !strings.Contains(word, " ")
		if !isFolder && !isFile {
			continue
		}
		switch _, err := query.Parse(word); {
		case err == nil: // "red/white"
		case isFolder:
			return usagef("%s is a folder; to search only there, use --folder", word)
		default:
			return fmt.Errorf("there is no file %s", word)
		}
	}
	return nil
}

// pointAtFault shows where in the query's text an error lies. Any other error stays as it is.
func pointAtFault(err error, words []string) error {
	fault, faulty := errors.AsType[*query.Error](err)
	if !faulty {
		return err
	}
	text := strings.Join(words, " ")
	if word := text[fault.Start:fault.End]; slices.Contains(words, word) && isDir(word) {
		return usagef("%s is a folder; to search only there, use --folder", word)
	}
	if safe(text) != text || len(text) > 120 {
		return usageError{err}
	}
	indent := strings.Repeat(" ", utf8.RuneCountInString(text[:fault.Start]))
	carets := strings.Repeat("^", max(1, utf8.RuneCountInString(text[fault.Start:fault.End])))
	return usagef("%w\n  %s\n  %s%s", err, text, indent, carets)
}

func (a *app) search(ctx context.Context, ix *huedex.Index, q huedex.Query, d display) error {
	if !a.json && d.showsSwatches() {
		q.Palette = swatchColors
	}
	d.grouped = q.GroupBy != ""
	results, err := ix.Search(ctx, q)
	if err != nil {
		return err
	}
	if results.Uncovered > 0 && strings.Contains(results.Method, "vector") {
		tell("Left out, for want of a current vector or descriptor: %s.", counted(results.Uncovered, "picture"))
	} else {
		a.tellUncovered(results.Uncovered)
	}
	if d.format.value == "csv" {
		return export.WriteHits(a.out, results.Hits)
	}
	if a.json {
		return a.result(api.NewResults(results), nil)
	}
	if results.Reading != "" && results.Reading != q.Text {
		tell("Read as: %s", safe(results.Reading))
	}
	if len(results.Hits) == 0 {
		tell("No picture matches.")
		if len(q.Filter.And) > 0 {
			tellTagNames(ctx, ix)
		}
	}
	return a.printHits(ctx, ix, results, d)
}

func (a *app) tellUncovered(count int) {
	if count > 0 {
		tell("%s could not be compared yet; to complete the index: %s", counted(count, "picture"), a.command("index"))
	}
}

// tellTagNames helps to spot a mistyped name, which a filter takes for a tag that no picture has.
func tellTagNames(ctx context.Context, ix *huedex.Index) {
	const most = 30
	if names, err := ix.TagNames(ctx); err == nil && len(names) <= most {
		tell("Tags in the index: %s.", cmp.Or(safe(strings.Join(names, ", ")), "none"))
	}
}
