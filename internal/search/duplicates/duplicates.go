// Package duplicates finds the copies and the edited versions of pictures.
//
// Descriptors only suggest candidates, and the files decide. A run has these steps:
//
//  1. Pictures with near fingerprints form crowds (candidates.go).
//  2. Their files are identified, as names of one file and as equal bytes (files.go).
//  3. A large crowd is split into clusters by small outlines (split.go).
//  4. In each cluster, package pixels confirms copies and picks the best (group.go).
//  5. If asked, it also aligns the pictures that look alike, to find edits (versions.go).
//
// Verdicts are kept in the index, under the digests of the files (memory.go), until
// no picture has those any more (prune.go).
package duplicates

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/huedex/huedex/internal/search"
	"github.com/huedex/huedex/internal/store"
)

// Request says where to look, and for what.
type Request struct {
	Filter search.Filter
	// Against are the folders of an archive. With any, only those pictures that
	// pass the filter and that the archive has are listed.
	Against []string
	Edits   bool
	// Progress may be nil. It is called by one goroutine at a time.
	Progress func(done, total int)
}

// pixelBudget is the memory, in bytes, for the decoded pictures of all workers.
const pixelBudget = 768 << 20

// A run is one search for duplicates. It holds no snapshot while it reads files,
// so that a long run keeps no writer waiting.
type run struct {
	Request
	reader *search.Reader
	memory *memory
	budget *semaphore.Weighted
	// selection has the pictures of both sides, and archive those of the archive.
	selection store.Selection
	archive   map[store.ID]bool
	// ids are the selected pictures that have a fingerprint.
	ids    []store.ID
	result Result

	progressLock sync.Mutex
	done, total  int
}

// Find lists duplicates. It writes only its verdicts, and those only if it can.
func Find(ctx context.Context, reader *search.Reader, request Request) (result Result, err error) {
	r := &run{Request: request, reader: reader, memory: newMemory(reader), budget: semaphore.NewWeighted(pixelBudget)}
	// What was learned is kept even if the run is cut short, so the next one goes on from there.
	defer func() {
		r.memory.save(context.WithoutCancel(ctx))
		// Pruning reads all notes, as only a run over the whole index has done anyway.
		if err == nil && r.selection.Filter == nil && reader.Scope == nil {
			_ = PruneNotes(ctx, reader.Store) // A read-only index keeps them.
		}
	}()
	groups, err := r.findCopies(ctx)
	if err == nil && r.Edits {
		err = r.findVersions(ctx, groups)
	}
	if ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	r.result.sort()
	return r.result, err
}

func (r *run) findCopies(ctx context.Context) ([]*group, error) {
	crowds, err := r.findCrowds(ctx)
	if err != nil {
		return nil, err
	}
	if err := r.identify(ctx, crowds); err != nil {
		return nil, err
	}
	clusters, err := r.split(ctx, crowds)
	if err != nil {
		return nil, err
	}
	groups, err := r.groupAll(ctx, clusters)
	if err != nil {
		return nil, err
	}
	r.reportCopies(groups)
	for _, c := range crowds {
		r.reportUnconfirmed(c)
	}
	return groups, nil
}

// expect adds steps to the work that is known, and step counts one as done.
func (r *run) expect(steps int) { r.advance(0, steps) }
func (r *run) step()            { r.advance(1, 0) }

func (r *run) advance(done, total int) {
	r.progressLock.Lock()
	defer r.progressLock.Unlock()
	r.done += done
	r.total += total
	if r.Progress != nil && done > 0 {
		r.Progress(r.done, r.total)
	}
}

// each calls work for the numbers below count, on the reader's threads, until one fails.
func (r *run) each(ctx context.Context, count int, work func(i int) error) error {
	workers, stopped := errgroup.WithContext(ctx)
	workers.SetLimit(r.reader.Threads)
	for i := 0; i < count && stopped.Err() == nil; i++ {
		workers.Go(func() error { return work(i) })
	}
	if err := workers.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

// sets are disjoint sets of numbers, as a union-find forest. A set's root is its least member.
type sets []int32

func newSets(count int) sets {
	s := make(sets, count)
	for i := range s {
		s[i] = int32(i)
	}
	return s
}

func (s sets) root(i int) int {
	for int(s[i]) != i {
		s[i] = s[s[i]]
		i = int(s[i])
	}
	return i
}

func (s sets) join(i, j int) {
	i, j = s.root(i), s.root(j)
	s[max(i, j)] = int32(min(i, j))
}

// joined returns the sets of two or more, with all in ascending order.
func (s sets) joined() (all [][]int) {
	places := map[int]int{}
	for i := range s {
		root := s.root(i)
		if root == i {
			continue
		}
		place, known := places[root]
		if !known {
			place = len(all)
			places[root] = place
			all = append(all, []int{root})
		}
		all[place] = append(all[place], i)
	}
	return all
}
