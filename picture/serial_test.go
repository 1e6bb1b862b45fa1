package picture_test

import (
	"context"
	"runtime"
	"testing"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/picture"
	"github.com/huedex/huedex/picture/internal/format"
)

// threadCounter is a codec that only notes how many threads it may use.
type threadCounter struct{ threads int }

func (*threadCounter) Decodes(string) bool { return true }

func (c *threadCounter) Open(ctx context.Context, _ string, _ []byte, _ int) (*picture.Source, error) {
	c.threads = format.Threads(ctx)
	return nil, picture.ErrNotPicture
}

func TestIndexWithFewerThreadsKeepsEachPictureOnOne(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	for limit, want := range map[int]int{0: 4, 1: 1, 3: 1, 4: 4} {
		codec := new(threadCounter)
		decoder := &picture.Decoder{Codecs: []picture.Codec{codec}}
		ix, err := huedex.Open(t.Context(), t.TempDir(), huedex.WithDecoder(decoder), huedex.WithThreads(limit))
		if err != nil {
			t.Fatal(err)
		}
		_, _ = ix.Load(t.Context(), huedex.Bytes(sample(t, "quarters.png")), 0)
		ix.Close()
		if codec.threads != want {
			t.Errorf("with a limit of %d, the codec got %d threads, want %d", limit, codec.threads, want)
		}
	}
}
