package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/spf13/cobra"

	"github.com/huedex/huedex/internal/store"
)

func churnCommand() *cobra.Command {
	var commits int
	command := &cobra.Command{
		Use:   "churn CORPUS",
		Short: "Age a corpus by many small commits",
		Long:  "Age a corpus by many small commits. Each deletes a random picture from its segment, and adds it again.",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			c, err := openCorpus(command.Context(), args[0])
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, c.Close()) }()
			return c.churn(command.Context(), commits)
		},
	}
	command.Flags().IntVar(&commits, "commits", 20_000, "the number of commits")
	return command
}

func (c *corpus) churn(ctx context.Context, commits int) error {
	random := rand.New(rand.NewPCG(1, 1))
	start := time.Now()
	for range commits {
		batch, err := store.Read(ctx, c, func(view store.View) (*store.Batch, error) {
			return c.replacement(view, syntheticRecord(random.IntN(c.pictures)))
		})
		if err == nil {
			err = c.commit(ctx, batch)
		}
		if err != nil {
			return err
		}
	}
	fmt.Printf("%.2f ms a commit, with its share of merging\n", milliseconds(time.Since(start))/float64(commits))
	return nil
}

// replacement returns the batch that writes a picture again, with the same descriptors.
func (c *corpus) replacement(view store.View, record store.Record) (*store.Batch, error) {
	stored, _, err := view.Find(store.Uploads, record.Key)
	if err != nil {
		return nil, err
	}
	cells, err := view.Descriptors(stored.ID, c.stored())
	if err != nil {
		return nil, err
	}
	// Other content under the same key ends the old row, as a deletion does.
	record.Hash[0] = stored.Hash[0] + 1
	return &store.Batch{Puts: []store.Put{{Record: record, Descriptors: c.copyOf(cells)}}}, nil
}
