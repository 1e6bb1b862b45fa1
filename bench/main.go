// Bench times huedex beside its peers, and builds the corpus that searches are timed on.
//
//	go run ./bench corpus --from DIR --count N --index PATH
//	go run ./bench [indexing | searching] [--index PATH] [--opencv COMMAND] [--faiss COMMAND]
//	go run ./bench postgres --index PATH [--shards N | --database URL] [STEP...]
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"

	"github.com/spf13/cobra"
)

// bench holds the settings of a run.
type bench struct {
	// data has the folders camera, wang, fit, ukbench and products.
	data    string
	index   string
	count   int
	queries []string
	only    string
	runs    int
	top     int
	// opencv and faiss are the peers' commands, which print their times as JSON.
	opencv, faiss string

	scratch, binary string
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := command().ExecuteContext(ctx)
	if stop(); err != nil {
		os.Exit(1)
	}
}

func command() *cobra.Command {
	var b bench
	root := &cobra.Command{Use: "bench", Short: "Time indexing and searching", SilenceUsage: true, RunE: b.runner(b.indexing, b.searching)}
	indexing := &cobra.Command{Use: "indexing", Short: "Time whole `huedex index` processes", RunE: b.runner(b.indexing)}
	searching := &cobra.Command{Use: "searching", Short: "Time searches through each interface", RunE: b.runner(b.searching)}
	for _, timed := range []*cobra.Command{root, indexing, searching} {
		flags := timed.Flags()
		flags.StringVar(&b.data, "data", os.Getenv("HUEDEX_TESTDATA"), "the folder of test pictures")
		flags.StringVar(&b.index, "index", "", "the corpus to search (default: a temporary one from the data)")
		flags.IntVar(&b.count, "count", 100_000, "the size of a temporary corpus")
		flags.StringArrayVar(&b.queries, "queries", nil, "a folder of photos that are not in the corpus (default: ukbench, products and camera)")
		flags.StringVar(&b.only, "only", "", "time only the rows that match this regular expression")
		flags.IntVar(&b.top, "top", 20, "the hits that a search in this process asks for")
		flags.IntVar(&b.runs, "runs", 5, "the runs of a whole process, of which the median counts")
		flags.StringVar(&b.opencv, "opencv", "", "a command that describes the folder given as its last argument, and prints wall_s and cpu_s")
		flags.StringVar(&b.faiss, "faiss", "", "a command that scans as many vectors as its last argument says, and prints bytes128_l2, float256_l1 and float9_l2 in ms")
	}
	root.AddCommand(indexing, searching, corpusCommand(), repeatCommand(), churnCommand(), vectorsCommand(), postgresCommand())
	return root
}

// runner builds the huedex command into a scratch folder, and then runs the parts.
func (b *bench) runner(parts ...func(context.Context) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, _ []string) (err error) {
		if b.data == "" {
			return errors.New("name the folder of test pictures with --data or HUEDEX_TESTDATA")
		}
		if b.scratch, err = os.MkdirTemp("", "huedex-bench"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
		b.binary = filepath.Join(b.scratch, "huedex.exe")
		build := exec.CommandContext(command.Context(), "go", "build", "-tags", "nodynamic", "-o", b.binary, "github.com/huedex/huedex/cmd/huedex")
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		if output, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("building huedex: %w\n%s", err, output)
		}
		for _, part := range parts {
			if err := part(command.Context()); err != nil {
				return err
			}
		}
		return nil
	}
}
