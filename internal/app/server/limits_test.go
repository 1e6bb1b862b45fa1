package server

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"

	"github.com/huedex/huedex"
)

func TestAFullGateRefuses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, release := newGate(2), make(chan struct{})
		for range cap(g.working) + maxWaiting {
			go g.run(t.Context(), func() error { <-release; return nil }) //nolint:errcheck // the work cannot fail
		}
		synctest.Wait()
		if err := g.run(t.Context(), nil); !errors.Is(err, errBusy) {
			t.Errorf("a full gate gave %v", err)
		}
		close(release)
		synctest.Wait()
		if err := g.run(t.Context(), func() error { return nil }); err != nil {
			t.Errorf("an empty gate gave %v", err)
		}
	})
}

func TestBodiesShareABudget(t *testing.T) {
	shared := &budget{total: 12}
	receive := func() (*meteredBody, error) {
		body := &meteredBody{ReadCloser: io.NopCloser(strings.NewReader("1234")), budget: shared}
		_, err := io.ReadAll(body)
		return body, err
	}
	var held *meteredBody
	for range 3 {
		held, _ = receive()
	}
	refused, err := receive()
	if !errors.Is(err, errBusy) {
		t.Errorf("one body too many gave %v", err)
	}
	refused.release()
	held.release()
	if _, err := receive(); err != nil {
		t.Error(err)
	}
}

func TestWaitingUploadsShareACommit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		commits := make(chan int)
		u := &uploader{store: func(uploads ...huedex.Upload) ([]huedex.Added, error) {
			commits <- len(uploads)
			return make([]huedex.Added, len(uploads)), nil
		}}
		for _, key := range strings.Fields("a b c d e c f") {
			go u.add([]huedex.Upload{{Key: key}}) //nolint:errcheck // the store cannot fail
			synctest.Wait()
		}
		var sizes []int
		for range 4 {
			sizes = append(sizes, <-commits)
			synctest.Wait()
		}
		if diff := cmp.Diff([]int{1, 1, 3, 2}, sizes); diff != "" {
			t.Error(diff)
		}
	})
}
