package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/export"
	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded"
)

// feature is one job, as each interface asks for it. An interface that lacks it is left empty.
type feature struct {
	name    string
	library func() error
	args    []string
	path    string
	// reset, unless nil, undoes the job before each run.
	reset func() error
}

// shopSession times the features of an index that [buildShop] has made.
type shopSession struct {
	session
	ctx context.Context //nolint:containedctx // Each row of the table would have to pass it on.
	// dir holds the shop.
	dir string
	// runs counts the runs of all rows, so that each tagging changes something.
	runs int
}

func featuresCommand(b *bench) *cobra.Command {
	s := &shopSession{session: session{bench: b}}
	command := b.command("features", "Time the other features through each interface", s.timeFeatures)
	command.Flags().StringVar(&s.dir, "shop", "", "a folder that keeps the tagged copy of the corpus between runs")
	return command
}

func (s *shopSession) features() []feature {
	ctx, ix := s.ctx, s.library
	first := store.ID(ingest.FirstID + 2).String()
	like := "like=" + first
	facets := "&values=13&tag=file.color&tag=brand&tag=client&tag=price&tag=type&tag=product"
	backup := filepath.Join(s.scratch, "backup")
	copyArgs := []string{"copy", s.location, backup}
	return []feature{
		s.search("one color", "q=navy"),
		s.search("a color and a common word", "q=navy+shirts"),
		s.search("a color and a rare word", "q=navy+scarves"),
		s.search("two colors", "q=navy,+gold"),
		s.search("two colors and a word", "q=navy,+gold+dresses"),
		s.search("one of 2,000 own names", "q=paint+2345"),
		s.search("a rare name", "q=dusty+verdigris"),
		s.search("an example", like),
		s.search("a filter by main color", like+"&where=file.color%3Dpink"),
		s.search("a filter by a part of a value", like+"&where=sku~abc"),
		s.search("a vector", like+"&method=vector:name%3Dstyle"),
		s.search("--sort hue", "q=navy&sort=hue"),
		s.search("the top 1,000", like+"&top=1000"),
		s.search("--group-by, groups of 4", like+"&group_by=product"),
		s.search("--group-by, 30 groups", like+"&group_by=brand"),
		s.search("--group-by, main colors", "q=navy&group_by=file.color"),
		s.search("--group-by, copies", like+"&group_by=file.hash"),
		s.laterPage("page 50", like, 50),
		s.laterPage("page 2 of 30 groups", like+"&group_by=brand", 2),
		s.region("--region"),
		s.count("counts, 30 values", "tag=brand"),
		s.count("counts, a value for each picture", "tag=sku"),
		s.count("counts, mixed spellings", "tag=price&tag=client"),
		s.count("counts, grouped", "tag=brand&group_by=product"),
		s.count("counts, grouped copies", "tag=brand&group_by=file.hash"),
		s.count("counts, basic colors", "colors=basic"),
		s.count("counts, one exact color", "colors=coral"),
		s.count("facets of an example", like+facets),
		s.count("facets of a color and a word", "q=navy+shirts"+facets),
		s.count("facets of no green", "q=no+green"+facets),
		{name: "tags by usefulness", path: "v1/tags?order=useful"},
		{
			name: "palette of all", library: func() error { return errorOf(ix.Palette(ctx, huedex.Query{}, 10)) },
			args: []string{"palette", "--where", "brand"}, path: "v1/palette?colors=10",
		},
		{
			name: "status", library: func() error { return errorOf(ix.Status(ctx)) },
			args: []string{"status"}, path: "v1/status",
		},
		{
			name: "status --missing", library: func() error { return errorOf(ix.Missing(ctx, "", 0)) },
			args: []string{"status", "--missing"}, path: "v1/missing?top=1000",
		},
		{
			name: "prune --dry-run", library: func() error { return errorOf(ix.Prunable(ctx)) },
			args: []string{"prune", "--dry-run"},
		},
		{name: "check", library: func() error { return errorOf(ix.Check(ctx)) }, args: []string{"check"}},
		{name: "export", library: s.export, args: []string{"export", "--format", "csv"}, path: "v1/export?format=csv"},
		s.duplicates("duplicates, first", s.forgetVerdicts),
		s.duplicates("duplicates, second", nil),
		{name: "copy, first", library: s.copyTo(backup), args: copyArgs, reset: func() error { return os.RemoveAll(backup) }},
		{name: "copy, second", library: s.copyTo(backup), args: copyArgs},
		s.tagging("tag one picture", 1),
		s.tagging("tag 1,000 pictures", 1000),
	}
}

// queryOf reads the parameters of a search as the server would.
func queryOf(parameters url.Values) huedex.Query {
	top, _ := strconv.Atoi(parameters.Get("top"))
	return huedex.Query{
		Text: parameters.Get("q"), Like: lists.Map(parameters["like"], huedex.ID), Method: parameters.Get("method"),
		Filter: huedex.Filter{Where: parameters.Get("where")}, GroupBy: parameters.Get("group_by"),
		Sort: parameters.Get("sort"), Top: top, After: parameters.Get("after"),
	}
}

func (s *shopSession) search(name, encoded string) feature {
	parameters, _ := url.ParseQuery(encoded)
	args := []string{"search"}
	for _, key := range slices.Sorted(maps.Keys(parameters)) {
		switch value := parameters.Get(key); key {
		case "q":
			args = append(args, value)
		case "like":
			args = append(args, "id:"+value)
		default:
			args = append(args, "--"+strings.ReplaceAll(key, "_", "-"), value)
		}
	}
	library := func() error { return errorOf(s.library.Search(s.ctx, queryOf(parameters))) }
	return feature{name: name, library: library, args: args, path: "v1/search?" + encoded}
}

// laterPage has no command line, which takes no cursor.
func (s *shopSession) laterPage(name, encoded string, page int) feature {
	parameters, _ := url.ParseQuery(encoded + "&top=" + strconv.Itoa(20*(page-1)))
	var before huedex.Results
	if s.wants(name) {
		before, _ = s.library.Search(s.ctx, queryOf(parameters))
	}
	row := s.search(name, encoded+"&after="+url.QueryEscape(before.Next))
	row.args = nil
	return row
}

func (s *shopSession) region(name string) feature {
	const part = "25%,25%,50%,50%"
	region, _ := huedex.ParseRectangle(part)
	photos, _ := filepath.Glob(filepath.Join(s.data, "camera", "*.[jJ][pP]*"))
	photo := cmp.Or(photos...)
	q := huedex.Query{Like: []huedex.Source{huedex.File(photo).Crop(region)}}
	library := func() error { return errorOf(s.library.Search(s.ctx, q)) }
	return feature{name: name, library: library, args: []string{"search", photo, "--region", part}}
}

func (s *shopSession) count(name, encoded string) feature {
	parameters, _ := url.ParseQuery(encoded)
	values, _ := strconv.Atoi(parameters.Get("values"))
	options := huedex.CountOptions{Tags: parameters["tag"], Values: cmp.Or(values, 100), Colors: parameters.Get("colors")}
	if options.Colors == "basic" {
		options = huedex.CountOptions{BasicColors: true}
	}
	library := func() error { return errorOf(s.library.Count(s.ctx, queryOf(parameters), options)) }
	return feature{name: name, library: library, path: "v1/counts?" + encoded}
}

func (s *shopSession) duplicates(name string, reset func() error) feature {
	library := func() error { return errorOf(s.library.Duplicates(s.ctx, huedex.Filter{})) }
	return feature{name: name, library: library, args: []string{"duplicates"}, path: "v1/duplicates", reset: reset}
}

func (s *shopSession) forgetVerdicts() error {
	shop, err := embedded.Open(s.ctx, s.location, store.Options{})
	if err != nil {
		return err
	}
	notes, err := store.Read(s.ctx, shop, func(view store.View) ([]store.Note, error) { return view.ListNotes("") })
	var batch store.Batch
	for _, note := range notes {
		if strings.HasPrefix(note.Kind, "duplicates") {
			batch.Notes = append(batch.Notes, store.Note{Kind: note.Kind, Key: note.Key})
		}
	}
	return errors.Join(err, errorOf(shop.Apply(s.ctx, &batch)), shop.Close())
}

func (s *shopSession) export() error {
	return errorOf(export.Write(s.ctx, io.Discard, s.library, "csv", huedex.ExportOptions{}))
}

func (s *shopSession) copyTo(location string) func() error {
	return func() error {
		backup, err := huedex.Open(s.ctx, location)
		if err != nil {
			return err
		}
		return errors.Join(errorOf(huedex.Copy(s.ctx, s.library, backup, nil)), backup.Close())
	}
}

// tagging writes a table for the command line, with a new value for each run.
func (s *shopSession) tagging(name string, count int) feature {
	table := filepath.Join(s.scratch, "tags.csv")
	var changes []huedex.TagChange
	reset := func() error {
		records, err := s.library.List(s.ctx, huedex.Filter{}, "", count)
		text := "id,season\n"
		changes = nil
		for _, record := range records {
			text += fmt.Sprintf("%s,%d\n", record.ID, s.runs)
			set := huedex.Tags{"season": {huedex.Number(float64(s.runs))}}
			changes = append(changes, huedex.TagChange{Picture: huedex.ID(record.ID), Set: set})
		}
		return errors.Join(err, os.WriteFile(table, []byte(text), 0o600))
	}
	library := func() error { return s.library.Tag(s.ctx, changes...) }
	return feature{name: name, library: library, args: []string{"tag", "--from", table}, reset: reset}
}

func (s *shopSession) timeFeatures(ctx context.Context) (err error) {
	s.ctx = ctx
	s.dir = cmp.Or(s.dir, filepath.Join(s.scratch, "shop"))
	s.location = filepath.Join(s.dir, "index")
	if _, err := os.Stat(s.location); err != nil {
		if s.index == "" {
			return errors.New("name a corpus or any other index with --index")
		}
		if err := buildShop(ctx, s.index, s.dir); err != nil {
			return err
		}
	}
	if s.library, err = huedex.Open(ctx, s.location); err != nil {
		return err
	}
	defer s.library.Close()
	server, err := s.serve(ctx)
	if err != nil {
		return err
	}
	defer server.stop()
	printHeader("feature", "library ms", "command line ms", "HTTP ms")
	for _, row := range s.features() {
		if s.wants(row.name) {
			if err := s.timeFeature(row, server); err != nil {
				return fmt.Errorf("%s: %w", row.name, err)
			}
		}
	}
	return nil
}

func (s *shopSession) timeFeature(row feature, server *served) (err error) {
	median := func(has bool, job func() error) string {
		var times samples
		for start := time.Now(); has && err == nil && needsMoreRuns(len(times), time.Since(start)); s.runs++ {
			if row.reset != nil {
				err = row.reset()
			}
			err = errors.Join(err, times.time(job))
		}
		if len(times) == 0 {
			return "-"
		}
		return fmt.Sprintf("%.2f", times.median())
	}
	library := median(row.library != nil, row.library)
	commandLine := median(row.args != nil, func() error {
		return errorOf(run(s.ctx, s.binary, slices.Concat(row.args, []string{"--index", s.location})...))
	})
	overHTTP := median(row.path != "", func() error { return errorOf(server.get(s.ctx, row.path)) })
	fmt.Printf("| %s | %s | %s | %s |\n", row.name, library, commandLine, overHTTP)
	return err
}

// needsMoreRuns gives a quick job 21 runs. A slower one gets three, since the first maps the index's pages.
func needsMoreRuns(runs int, spent time.Duration) bool {
	return runs < 21 && spent < time.Second/3 || runs < 3 && spent < 3*time.Second
}
