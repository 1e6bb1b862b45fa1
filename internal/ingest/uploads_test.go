package ingest

import (
	"bytes"
	"context"
	"image"
	"image/jpeg"
	"math/rand/v2"
	"testing"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method/dsch"
	"github.com/huedex/huedex/picture"
)

func (l *library) upload(data []byte) Outcome {
	l.t.Helper()
	read := func(_ context.Context, use func([]byte) error) error { return use(data) }
	outcomes, err := l.Upload(l.t.Context(), []Upload{{Key: "key", Read: read}})
	must(l.t, err)
	must(l.t, outcomes[0].Err)
	return outcomes[0]
}

func TestUploadHasTheDescriptorsOfItsFile(t *testing.T) {
	noise := image.NewRGBA(image.Rect(0, 0, 700, 500))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	var file bytes.Buffer
	must(t, jpeg.Encode(&file, noise, nil))
	l := newLibrary(t)
	l.describeWith(dsch.Definition)
	id := l.upload(file.Bytes()).ID
	stored, err := store.Read(t.Context(), l.Store, func(view store.View) ([]store.Descriptor, error) {
		return l.storedDescriptors(view, id)
	})
	must(t, err)
	working, _, err := l.Decoder.Decode(t.Context(), file.Bytes(), picture.WorkingSide)
	must(t, err)
	same(t, Describe(working, l.Columns), stored)
}

func TestUploadBringsBackAMissingRecord(t *testing.T) {
	l := newLibrary(t)
	id := l.upload(gray(1, "")).ID
	_, err := l.Store.Apply(t.Context(), &store.Batch{Gone: []store.ID{id}})
	must(t, err)
	same(t, Outcome{ID: id}, l.upload(gray(1, "")))
	same(t, Outcome{ID: id, Unchanged: true}, l.upload(gray(1, "")))
}

// damagedCopies is a store whose reduced copies cannot be read.
type damagedCopies struct{ store.Store }

type damagedCopiesView struct{ store.View }

func (s damagedCopies) View(ctx context.Context, read func(store.View) error) error {
	return s.Store.View(ctx, func(view store.View) error { return read(damagedCopiesView{view}) })
}

func (damagedCopiesView) ReducedCopy(store.ID) ([]byte, error) { return nil, store.ErrDamaged }

func TestUploadRewritesADamagedCopy(t *testing.T) {
	l := newLibrary(t)
	id := l.upload(gray(1, "")).ID
	l.Store = damagedCopies{l.Store}
	same(t, Outcome{ID: id}, l.upload(gray(1, "")))
}
