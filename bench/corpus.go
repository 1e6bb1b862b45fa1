package main

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/zeebo/xxh3"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/internal/parallel"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded"
	"github.com/huedex/huedex/internal/testing/synth"
	"github.com/huedex/huedex/method"
)

func corpusCommand() *cobra.Command {
	var r recipe
	var location string
	command := &cobra.Command{
		Use:   "corpus",
		Short: "Build an index of distinct pictures from random crops, flips and tints of photos",
		RunE: func(command *cobra.Command, _ []string) error {
			return buildCorpus(command.Context(), location, r)
		},
	}
	command.Flags().StringArrayVar(&r.folders, "from", nil, "a folder of photos (repeatable)")
	command.Flags().IntVar(&r.count, "count", 1_000_000,
		"the number of pictures; a smaller corpus at the same place grows to it")
	command.Flags().StringVar(&location, "index", "", "where to build it")
	command.Flags().StringArrayVar(&r.methods, "method", nil, "store only this method (repeatable)")
	command.Flags().BoolVar(&r.unrelated, "unrelated", false,
		"make collages of four photos each, so that no picture has close variants")
	cobra.CheckErr(errors.Join(command.MarkFlagRequired("from"), command.MarkFlagRequired("index")))
	return command
}

// corpus is an index that is open for writing descriptors straight to its store.
type corpus struct {
	store.Store
	columns  []ingest.Column
	pictures int
}

func createCorpus(ctx context.Context, location string, methods []string) (*corpus, error) {
	ix, err := huedex.Open(ctx, location, huedex.WithMethods(methods...))
	if err != nil {
		return nil, err
	}
	// The first sync gives a new index its columns, and notes that no picture is from an older version.
	_, err = ix.Sync(ctx, huedex.SyncOptions{})
	if err := errors.Join(err, ix.Close()); err != nil {
		return nil, err
	}
	return openCorpus(ctx, location)
}

func openCorpus(ctx context.Context, location string) (*corpus, error) {
	methods := &ingest.Methods{Definitions: huedex.Methods()}
	opened, err := embedded.Open(ctx, location, store.Options{Resolve: methods.Resolve})
	if err != nil {
		return nil, err
	}
	c := &corpus{Store: opened}
	return c, opened.View(ctx, func(view store.View) error {
		totals, err := view.Totals()
		if err != nil {
			return err
		}
		columns, err := view.Columns()
		for _, column := range columns {
			m, current := methods.Resolve(column)
			if !current {
				return fmt.Errorf("another version wrote %s in %s; build the corpus again", column.Spec, location)
			}
			c.columns = append(c.columns, ingest.Column{Column: column, Method: m})
		}
		c.pictures = totals.Pictures[store.Uploads]
		return err
	})
}

func (c *corpus) stored() []store.Column {
	return lists.Map(c.columns, func(column ingest.Column) store.Column { return column.Column })
}

// copyOf takes a cell of each column out of a view.
func (c *corpus) copyOf(cells [][]byte) []store.Descriptor {
	row := make([]store.Descriptor, len(cells))
	for i, cell := range cells {
		row[i] = store.Descriptor{Column: c.columns[i].Column, Bytes: slices.Clone(cell)}
	}
	return row
}

// commit applies a batch, and does the merging that it makes due.
func (c *corpus) commit(ctx context.Context, batch *store.Batch) error {
	if _, err := c.Apply(ctx, batch); err != nil {
		return err
	}
	return c.Tidy(ctx)
}

// grow adds pictures up to a count, making each batch on all cores.
func (c *corpus) grow(ctx context.Context, count, batchSize int, describe func(n int) []store.Descriptor) error {
	start := time.Now()
	for c.pictures < count {
		puts := make([]store.Put, min(batchSize, count-c.pictures))
		err := parallel.Each(ctx, parallel.AllCores, len(puts), func(i int) error {
			puts[i] = store.Put{Record: syntheticRecord(c.pictures + i), Descriptors: describe(c.pictures + i)}
			return nil
		})
		if err != nil {
			return err
		}
		if err := c.commit(ctx, &store.Batch{Puts: puts}); err != nil {
			return err
		}
		c.pictures += len(puts)
		fmt.Fprintf(os.Stderr, "\r%d of %d pictures, %s ", c.pictures, count, time.Since(start).Round(time.Second))
	}
	fmt.Fprintln(os.Stderr)
	return nil
}

// syntheticRecord has properties to filter by, which are independent of the picture's colors.
func syntheticRecord(n int) store.Record {
	hash := xxh3.Hash128(binary.AppendUvarint(nil, uint64(n)))
	record := store.Record{
		Key: fmt.Sprintf("p%08d", n), Hash: hash.Bytes(), Bytes: 100_000, Format: "jpeg",
		Width: 500 + int(hash.Lo%1000), Height: 500 + int(hash.Hi%1000),
	}
	if hash.Lo>>32%100 == 0 {
		price := float64(hash.Hi >> 32 % 100)
		record.Tags = store.Tags{"category": {huedex.Text("shoes")}, "price": {huedex.Number(price)}}
	}
	if record.Tags == nil {
		record.Tags = store.Tags{}
	}
	// Each type is half as common as the one before.
	rarity := min(bits.TrailingZeros64(hash.Hi>>16), len(productTypes)-1)
	record.Tags["type"] = []huedex.Value{huedex.Text(productTypes[rarity])}
	return record
}

var productTypes = [...]string{
	"shirts", "trousers", "dresses", "jackets", "bags", "belts", "socks", "hats", "gloves", "scarves", "ties",
}

// recipe says what a corpus is made of.
type recipe struct {
	folders []string
	count   int
	methods []string
	// unrelated makes collages, so that no picture is a variant of another.
	unrelated bool
}

func buildCorpus(ctx context.Context, location string, r recipe) (err error) {
	photos, err := synth.Load(ctx, r.folders...)
	if err != nil {
		return err
	}
	derive := photos.Picture
	if r.unrelated {
		derive = photos.Collage
	}
	c, err := createCorpus(ctx, location, r.methods)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.Close()) }()
	return c.grow(ctx, r.count, 8192, func(n int) []store.Descriptor {
		return ingest.Describe(derive(n), c.columns)
	})
}

func repeatCommand() *cobra.Command {
	var methods []string
	var count int
	command := &cobra.Command{
		Use:   "repeat SOURCE DEST",
		Short: "Build a larger corpus that repeats another one's descriptors",
		Long: "Build a larger corpus that repeats another one's descriptors. When each is there N times,\n" +
			"the top 20×N are as far from the query as the source's top 20.",
		Args: cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			return repeatCorpus(command.Context(), args[0], args[1], count, methods)
		},
	}
	command.Flags().IntVar(&count, "count", 10_000_000, "the number of pictures")
	command.Flags().StringArrayVar(&methods, "method", []string{"look", "moments", "color"},
		"a method to store (repeatable)")
	return command
}

func repeatCorpus(ctx context.Context, from, to string, count int, methods []string) (err error) {
	source, err := openCorpus(ctx, from)
	if err != nil {
		return err
	}
	defer source.Close()
	c, err := createCorpus(ctx, to, methods)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.Close()) }()
	var rows [][]store.Descriptor
	err = source.View(ctx, func(view store.View) error {
		return view.Rows(store.Selection{}, c.stored(), func(_ store.ID, descriptors [][]byte) error {
			rows = append(rows, c.copyOf(descriptors))
			return nil
		})
	})
	if err != nil || len(rows) == 0 {
		return errors.Join(err, fmt.Errorf("%s has no pictures with %v", from, methods))
	}
	return c.grow(ctx, count, method.MaxSegmentRows, func(n int) []store.Descriptor { return rows[n%len(rows)] })
}
