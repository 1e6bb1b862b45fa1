// Package duplicates groups pictures that are resized or recompressed copies of
// one another, without comparing every pair.
package duplicates

import (
	"context"
	"slices"

	"github.com/huedex/huedex/method/fingerprint"
)

// Groups returns the groups of two or more copies, as ascending positions in
// prints, in the order of their first members.
//
// Each member is a copy of its group's first, so a run of ever less similar
// pictures does not chain. Put the best pictures first, such as the largest: two
// poor copies may each match their original and not each other.
func Groups(ctx context.Context, prints []fingerprint.Print) ([][]int, error) {
	t, err := newTree(ctx, prints)
	if err != nil {
		return nil, err
	}
	var groups [][]int
	for first := range prints {
		if t.taken[first] {
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		t.take(first)
		if copies := t.takeCopies(&prints[first]); len(copies) > 0 {
			slices.Sort(copies)
			groups = append(groups, append([]int{first}, copies...))
		}
	}
	return groups, nil
}
