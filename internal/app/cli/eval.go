package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/eval"
	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/query"
)

type evalFlags struct {
	options        eval.Options
	specs, vectors []string
	rows           string
	byName, csv    bool
	report         string
	background     func() huedex.Background
}

func (a *app) evalCommand() *cobra.Command {
	var f evalFlags
	command := &cobra.Command{
		Use:   "eval DIR",
		Short: "Measure how well each method finds pictures that belong together",
		Long: `Measure how well each method finds the pictures in DIR that belong together. It uses no index.

Each sub-folder of DIR is a group, unless --truth gives a CSV table with the columns
file and group, or query and relevant. Pictures in no group count as wrong hits.

  mAP         mean average precision, over the full ranking
  P@20        the share of matches among the first 20 hits
  N-S         1 plus the matches in the top three
  eff.        effectiveness: matches in the top 21, as a share of those that would fit
  worst rank  of any match; "mean worst" averages each query's own`,
		Example: `  huedex eval photos --truth truth.csv --method look --method dsch
  huedex eval photos --feedback 2 --report report.html
  huedex eval products --truth colors.csv --by-name
  huedex eval ~/Pictures --robustness --method hist --method cumhist`,
		Args:              takes(1, 1, "one folder"),
		ValidArgsFunction: completeFolders,
		RunE: func(command *cobra.Command, args []string) error {
			return a.evaluate(command.Context(), args[0], f)
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.options.Truth, "truth", "", "the CSV `file` that says which pictures belong together")
	addMethodsFlag(command, &f.specs, "evaluate this `method` only")
	flags.StringArrayVar(&f.vectors, "vector", nil, "vectors for the method vector:name=NAME, as `NAME=FILE.npy`")
	flags.StringVar(&f.rows, "rows", "", "the CSV `file` that names the picture of each row of --vector")
	addSizeFlag(command, &f.options.Side)
	flags.IntVar(&f.options.Top, "top", eval.DefaultTop, "the `k` of P@k, and the hits in a round of feedback")
	flags.BoolVar(&f.options.PerQuery, "per-query", false, "list the rank of each query's matches")
	flags.IntVar(&f.options.Feedback, "feedback", 0, "simulate `rounds` of feedback; only unseen pictures are scored")
	flags.BoolVar(&f.byName, "by-name", false, "search for each group's name as query text")
	f.background = addBackgroundFlag(command)
	flags.BoolVar(&f.options.Robustness, "robustness", false,
		"find pictures from dimmed, tinted, cropped, shrunk and recompressed copies; needs no truth")
	flags.BoolVar(&f.csv, "csv", false, "print the result as CSV")
	flags.StringVar(&f.report, "report", "", "also write this HTML `file`, with curves and the best and worst queries")
	return command
}

func (a *app) checkEvalFlags(f evalFlags) error {
	extension := strings.ToLower(filepath.Ext(f.report))
	switch {
	case a.json && f.csv:
		return usagef("choose one of --json and --csv")
	case f.options.Side < 0 || f.options.Top < 1:
		return usagef("--size cannot be negative, and --top must be at least 1")
	case f.background() != huedex.IgnoreBackground && !f.byName:
		return usagef("--background applies only to --by-name")
	case f.report != "" && extension != ".html" && extension != ".htm": // a slip must not overwrite a picture
		return usagef("--report needs a file name that ends in .html")
	case !isDir(filepath.Dir(f.report)):
		return fmt.Errorf("there is no folder %s for the report", filepath.Dir(f.report))
	}
	return nil
}

func (a *app) evaluate(ctx context.Context, dir string, f evalFlags) error {
	f.report = crawl.ExpandHome(f.report)
	if err := a.checkEvalFlags(f); err != nil {
		return err
	}
	report, err := a.runEval(ctx, crawl.ExpandHome(dir), f)
	switch {
	case errors.Is(err, eval.ErrOptions):
		return usageError{err}
	case errors.Is(err, eval.ErrNoTruth) && f.options.Truth == "":
		return fmt.Errorf("%w; put each group in a sub-folder, give a table with --truth, or use --robustness alone",
			err)
	case err != nil:
		return err
	}
	for _, skipped := range report.Skipped {
		tell("Skipped %s: %s", safe(skipped.Path), safe(skipped.Reason))
	}
	for _, note := range report.Notes {
		tell("%s", safe(note))
	}
	write := report.WriteText
	if f.csv {
		write = report.WriteCSV
	}
	if err := a.result(report, func() { _ = write(a.out) }); err != nil || f.report == "" {
		return err
	}
	var page bytes.Buffer
	if err := report.WriteHTML(ctx, &page); err != nil {
		return err
	}
	return os.WriteFile(f.report, page.Bytes(), 0o666)
}

func (a *app) runEval(ctx context.Context, dir string, f evalFlags) (*eval.Report, error) {
	if len(f.specs) == 0 {
		f.specs = huedex.MethodNames()
	}
	methods := make([]method.Configured, len(f.specs))
	for i, spec := range f.specs {
		var err error
		if methods[i], err = huedex.CombinedMethod(spec); err != nil {
			return nil, err
		}
	}
	options := f.options
	var err error
	if options.Vectors, err = evalVectors(f.vectors, f.rows); err != nil {
		return nil, err
	}
	options.Decoder = a.decoder
	options.Truth = crawl.ExpandHome(options.Truth)
	if options.Side == 0 {
		options.Side = eval.FullSize
	}
	if f.byName {
		options.ByName = func(name string) (method.Query, error) {
			colors, err := query.Parse(name)
			return method.Query{Colors: colors, Background: f.background()}, err
		}
	}
	progress := newMeter()
	defer progress.clear()
	options.Progress = func(done, total int) {
		progress.show(huedex.Progress{Done: done, Total: total})
		if done == total {
			progress.clear()
		}
	}
	return eval.Run(ctx, dir, methods, options)
}
