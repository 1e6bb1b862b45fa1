package thumbnail

import (
	"context"

	"github.com/huedex/huedex"
)

// Stock makes a picture's thumbnail before anyone asks, in the size that the page's grid uses.
// It reports whether the cache has room for more. Half of it is left for what is asked for.
func (m *Maker) Stock(ctx context.Context, record huedex.Record) (room bool) {
	size := 480
	if record.Format == "heic" {
		size = 320
	}
	if !m.Cache.hasRoom() {
		return false
	}
	if name := Name(record, size); !m.Cache.has(name) {
		// A failure shows when the thumbnail is asked for.
		if _, err := m.exactly(ctx, record, size); err == nil {
			return m.Cache.has(name)
		}
	}
	return true
}
