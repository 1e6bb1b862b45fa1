package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/huedex/huedex"
)

const vectorDimensions = 512

// vectorKinds draw the value of a dimension for a vector of some cluster.
var vectorKinds = map[string]func(random *rand.Rand, center float32) float32{
	// Unrelated vectors are the worst case, since the best cosines are low.
	"unrelated": func(random *rand.Rand, _ float32) float32 { return float32(random.NormFloat64()) },
	// A network's vectors form clusters, and after a ReLU none of their values is negative.
	"clustered": func(random *rand.Rand, center float32) float32 {
		return max(0, center+float32(random.NormFloat64()))
	},
}

// vectorSource draws seeded vectors of one kind.
type vectorSource struct {
	random  *rand.Rand
	centers []float32
	draw    func(*rand.Rand, float32) float32
}

func newVectorSource(kind string, seed uint64) *vectorSource {
	const clusters = 1000
	s := &vectorSource{random: rand.New(rand.NewPCG(seed, 0)), draw: vectorKinds[kind]}
	shared := rand.New(rand.NewPCG(0, 0))
	for range clusters * vectorDimensions {
		s.centers = append(s.centers, float32(shared.NormFloat64()))
	}
	return s
}

func (s *vectorSource) next() []float32 {
	center := s.centers[s.random.IntN(len(s.centers)/vectorDimensions)*vectorDimensions:]
	values := make([]float32, vectorDimensions)
	for i := range values {
		values[i] = s.draw(s.random, center[i])
	}
	return values
}

func vectorsCommand() *cobra.Command {
	var peer string
	command := &cobra.Command{
		Use:   "vectors CORPUS",
		Short: "Give a corpus two kinds of vectors, unless it has them, and time searches of them",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			for _, kind := range []string{"unrelated", "clustered"} {
				if err := timeVectors(command.Context(), args[0], kind, peer); err != nil {
					return err
				}
			}
			return nil
		},
	}
	command.Flags().StringVar(&peer, "faiss", "", faissUsage+"float512_ip in ms")
	return command
}

// storeVectors returns the vectors' status once they are stored and merged.
func storeVectors(ctx context.Context, location, kind string) (huedex.MethodStatus, error) {
	ix, err := huedex.Open(ctx, location, huedex.MustExist())
	if err != nil {
		return huedex.MethodStatus{}, err
	}
	defer ix.Close()
	status, err := ix.Status(ctx)
	for _, stored := range status.Methods {
		if stored.Spec == "vector:name="+kind && stored.Pictures == status.Pictures {
			return stored, nil
		}
	}
	if err != nil || status.Pictures == 0 {
		return huedex.MethodStatus{}, errors.Join(err, fmt.Errorf("%s is no corpus", location))
	}
	source := newVectorSource(kind, 1)
	_, err = ix.SetVectors(ctx, kind, func(yield func(huedex.Vector, error) bool) {
		for n := range status.Pictures {
			if !yield(huedex.Vector{Picture: huedex.Key(syntheticRecord(n).Key), Values: source.next()}, nil) {
				return
			}
		}
	})
	if err := errors.Join(err, ix.Close()); err != nil {
		return huedex.MethodStatus{}, err
	}
	return storeVectors(ctx, location, kind)
}

func timeVectors(ctx context.Context, location, kind, peerCommand string) error {
	stored, err := storeVectors(ctx, location, kind)
	if err != nil {
		return err
	}
	ix, err := huedex.Open(ctx, location, huedex.MustExist(), huedex.WithThreads(1))
	if err != nil {
		return err
	}
	defer ix.Close()
	peer, err := askPeer(ctx, peerCommand, strconv.Itoa(stored.Pictures))
	if err != nil {
		return err
	}
	source := newVectorSource(kind, 2)
	times, err := timeEach(40, func(int) error {
		return errorOf(ix.Search(ctx, huedex.Query{Vectors: map[string][]float32{kind: source.next()}}))
	})
	ours, theirs := times.median(), peer["float512_ip"]
	fmt.Printf("%d %s vectors of %d bytes each: %.1f ms, which is %s of FAISS's %.1f\n",
		stored.Pictures, kind, stored.Bytes/int64(stored.Pictures), ours, ratio(ours, theirs), theirs)
	return err
}
