//go:build !race

package embedded

import (
	"testing"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
)

// This is slow under the race detector, and has only one goroutine.
func TestABatchMayBeLargerThanASegment(t *testing.T) {
	t.Parallel()
	const pictures = method.MaxSegmentRows + 100
	s := openWith(t, t.TempDir(), idleOptions, quickDisk{})
	batch := photos(0, pictures, 200, oneColumn, false)
	apply(t, s, batch)
	check(t, s.View(t.Context(), func(view store.View) error {
		for _, i := range []int{0, method.MaxSegmentRows - 1, method.MaxSegmentRows, pictures - 1} {
			if record, _, err := view.Find(1, batch.Puts[i].Record.Key); err != nil || record.ID != store.ID(1e9+1+i) {
				t.Errorf("picture %d is %v, %v", i, record, err)
			}
		}
		return nil
	}))
	check(t, s.Close())
	totals, err := store.Read(t.Context(), openWith(t, s.dir, idleOptions, osDisk{}), store.View.Totals)
	check(t, err)
	own := int(totals.Bytes-totals.ColumnBytes[oneColumn[0]])/pictures - len(batch.Puts[pictures/2].Record.Key)
	if t.Logf("%d bytes a picture besides its key and columns", own); own >= 180 {
		t.Error("that is too many")
	}
}
