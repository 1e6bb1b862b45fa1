package embedded

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/storetest"
)

// The test program runs itself as the other process, with these variables.
const (
	childRole  = "HUEDEX_TEST_ROLE"
	childIndex = "HUEDEX_TEST_INDEX"
	childFirst = "HUEDEX_TEST_FIRST"
)

func TestMain(m *testing.M) {
	if role := os.Getenv(childRole); role != "" {
		fmt.Fprintln(os.Stderr, runChild(context.Background(), role))
		os.Exit(1)
	}
	os.Exit(m.Run())
}

// numbered is the nth commit of a writer. Each rewrites some pictures of the one before.
func numbered(n int) *store.Batch {
	batch := uploads(n*40, []int{70, 5, 66}[n%3])
	batch.Folders = []store.Folder{{ID: 1, Path: strconv.Itoa(n + 1)}}
	return batch
}

// commitsIn reads how many numbered commits a view has.
func commitsIn(view store.View) (int, error) {
	folders, err := view.Folders()
	if len(folders) == 0 {
		return 0, err
	}
	return strconv.Atoi(folders[0].Path)
}

// runChild goes on until it is killed, or its parent closes the pipe.
func runChild(ctx context.Context, role string) error {
	fmt.Println(0)
	n, _ := strconv.Atoi(os.Getenv(childFirst))
	var d disk = osDisk{}
	if role == "victim" {
		// It speaks at each operation on the disk, so that the parent can kill it around any.
		d = newHookedDisk(func(string, string) error {
			_, err := fmt.Println(n)
			return err
		})
	}
	s, err := open(ctx, os.Getenv(childIndex), testOptions, d)
	if err != nil {
		return err
	}
	if role == "holder" {
		return s.write(ctx, func(*commit) error {
			fmt.Println(0)
			_, err := os.Stdin.Read(make([]byte, 1))
			return err
		})
	}
	for err == nil {
		if _, err = s.Apply(ctx, numbered(n)); err == nil {
			n++
			fmt.Println(n)
			err = s.Tidy(ctx)
		}
	}
	return err
}

type child struct {
	*exec.Cmd
	lines *bufio.Scanner
}

func startChild(t *testing.T, role, dir string, first int) child {
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), childRole+"="+role, childIndex+"="+dir, childFirst+"="+strconv.Itoa(first))
	cmd.Stderr = os.Stderr
	out, err := cmd.StdoutPipe()
	check(t, err)
	_, err = cmd.StdinPipe()
	check(t, errors.Join(err, cmd.Start()))
	c := child{cmd, bufio.NewScanner(out)}
	c.next(t)
	return c
}

// next returns the number of commits that the child has acknowledged.
func (c child) next(t *testing.T) int {
	t.Helper()
	c.lines.Scan()
	n, err := strconv.Atoi(c.lines.Text())
	check(t, err)
	return n
}

func (c child) kill(t *testing.T) (acknowledged int) {
	check(t, c.Process.Kill())
	for c.lines.Scan() {
		acknowledged, _ = strconv.Atoi(c.lines.Text())
	}
	_ = c.Wait()
	return acknowledged
}

func TestAKilledWriterLosesNothing(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(1, 1))
	for range 3 {
		dir, model, commits := t.TempDir(), storetest.NewModel(), 0
		for round := range 6 {
			writer := startChild(t, "victim", dir, commits)
			acknowledged := commits
			// The first kill is likely to fall within the creation.
			for range r.IntN(8 + 12*round) {
				acknowledged = writer.next(t)
			}
			acknowledged = max(acknowledged, writer.kill(t))

			s := openAt(t, dir)
			found, err := store.Read(t.Context(), s, commitsIn)
			if err != nil || found < acknowledged || found > acknowledged+1 {
				t.Fatalf("found %d commits of the %d that were acknowledged: %v", found, acknowledged, err)
			}
			for ; commits < found; commits++ {
				model, _ = model.After(numbered(commits), store.Applied{})
			}
			verify(t, s, model)
			check(t, s.Close())
		}
	}
}

func TestSearchesGoOnWhileAnotherProcessMerges(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	writer := startChild(t, "writer", dir, 0)
	defer writer.kill(t)
	steady := openAt(t, dir)
	plan := store.Plan{Selection: scored, Top: 1 << 20}
	for acknowledged := 0; acknowledged < 60; {
		acknowledged = writer.next(t)
		fresh := openAt(t, dir)
		for _, s := range []*diskStore{steady, fresh} {
			check(t, s.View(t.Context(), func(view store.View) error {
				commits, _ := commitsIn(view)
				keys := map[string]bool{}
				for n := range commits {
					for _, put := range numbered(n).Puts {
						keys[put.Record.Key] = true
					}
				}
				result, err := view.Search(plan)
				if err == nil && (commits < acknowledged || len(result.Hits) != len(keys)) {
					t.Errorf("%d hits, want %d, in commit %d of %d", len(result.Hits), len(keys), commits, acknowledged)
				}
				acknowledged = max(acknowledged, commits)
				return err
			}))
		}
		check(t, fresh.Close())
	}
}

func TestASecondWriterWaitsAndIsToldForWhom(t *testing.T) {
	t.Parallel()
	told, options := make(chan string, 2), testOptions
	options.Waiting = func(holder string) { told <- holder }
	s := openWith(t, t.TempDir(), options, osDisk{})
	model := modeled(t, s, storetest.NewModel(), uploads(0, 3))
	holder := startChild(t, "holder", s.dir, 0)
	holder.next(t)

	impatient, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := openAt(t, s.dir).Apply(impatient, uploads(9, 1)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a write that gave up returned %v", err)
	}
	applied := make(chan error)
	go func() {
		_, err := s.Apply(t.Context(), uploads(3, 1))
		applied <- err
	}()
	wantError(t, errors.New(<-told), fmt.Sprintf("process %d (", holder.Process.Pid))
	verify(t, s, model)
	holder.kill(t)
	check(t, <-applied)
	model, _ = model.After(uploads(3, 1), store.Applied{})
	verify(t, s, model)
}
