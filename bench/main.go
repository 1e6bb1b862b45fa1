// Bench times huedex beside its peers, and builds the corpus that searches are timed on.
//
//	go run ./bench corpus --from DIR --count N --index PATH
//	go run ./bench [indexing | searching] [--index PATH] [--opencv COMMAND] [--faiss COMMAND]
//	go run ./bench features --index PATH [--shop DIR]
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

	"github.com/huedex/huedex/internal/lists"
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
	stop()
	if err != nil {
		os.Exit(1)
	}
}

// step is one part of a run.
type step = func(context.Context) error

func runSteps(ctx context.Context, steps ...step) error {
	for _, run := range steps {
		if err := run(ctx); err != nil {
			return err
		}
	}
	return nil
}

func command() *cobra.Command {
	var b bench
	root := b.command("bench", "Time indexing and searching", b.indexing, b.searching)
	root.SilenceUsage = true
	root.AddCommand(
		b.command("indexing", "Time whole `huedex index` processes", b.indexing),
		b.command("searching", "Time searches through each interface", b.searching),
		featuresCommand(&b), corpusCommand(), repeatCommand(), churnCommand(), vectorsCommand(), postgresCommand())
	return root
}

// command makes a command that times the huedex program.
func (b *bench) command(name, summary string, steps ...step) *cobra.Command {
	command := &cobra.Command{Use: name, Short: summary}
	command.RunE = func(*cobra.Command, []string) error { return b.withProgram(command.Context(), steps) }
	b.addQueryFlags(command)
	flags := command.Flags()
	flags.StringVar(&b.index, "index", "", "the corpus to search (default: a temporary one from the data)")
	flags.IntVar(&b.count, "count", 100_000, "the size of a temporary corpus")
	flags.IntVar(&b.top, "top", 20, "the hits that a search in this process asks for")
	flags.IntVar(&b.runs, "runs", 5, "the runs of a whole process, of which the median counts")
	flags.StringVar(&b.opencv, "opencv", "",
		"a command that describes the folder given as its last argument, and prints wall_s and cpu_s")
	flags.StringVar(&b.faiss, "faiss", "", faissUsage+"bytes128_l2, float256_l1 and float9_l2 in ms")
	return command
}

const faissUsage = "a command that scans as many vectors as its last argument says, and prints "

func (b *bench) addQueryFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&b.data, "data", os.Getenv("HUEDEX_TESTDATA"), "the folder of test pictures")
	flags.StringArrayVar(&b.queries, "queries", nil,
		"a folder of photos that are not in the corpus (default: ukbench, products and camera)")
	flags.StringVar(&b.only, "only", "", "time only the rows that match this regular expression")
}

// withProgram builds huedex into a scratch folder, and then runs the steps.
func (b *bench) withProgram(ctx context.Context, steps []step) (err error) {
	if b.data == "" {
		return errors.New("name the folder of test pictures with --data or HUEDEX_TESTDATA")
	}
	if b.scratch, err = os.MkdirTemp("", "huedex-bench"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	b.binary = filepath.Join(b.scratch, "huedex.exe")
	const program = "github.com/huedex/huedex/cmd/huedex"
	build := exec.CommandContext(ctx, "go", "build", "-tags", "nodynamic", "-o", b.binary, program)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building huedex: %w\n%s", err, output)
	}
	return runSteps(ctx, steps...)
}

// dataFolders returns the paths of some folders of test pictures.
func (b *bench) dataFolders(names ...string) []string {
	return lists.Map(names, func(name string) string { return filepath.Join(b.data, name) })
}
