package huedex

import (
	"context"

	"github.com/huedex/huedex/internal/store/transfer"
)

// CopyReport counts the pictures of a copy.
type CopyReport struct {
	// Copied pictures were written, and Unchanged ones were already there.
	Copied, Unchanged int
	// Incomplete counts those among them that came without a descriptor or a reduced
	// copy, because it is damaged or lost in the source. [Index.Check] names them.
	Incomplete int
}

// Copy writes one index's pictures into another, with their ids, descriptors, tags
// and reduced copies. It decodes nothing. The destination must be empty or an
// earlier copy of the same source, so a copy that was cut off can be run again.
// PostgreSQL builds its vector indexes afterward, which [Index.Close] waits for.
func Copy(ctx context.Context, source, destination *Index, progress func(Progress)) (CopyReport, error) {
	report, err := transfer.Copy(ctx, source.store, destination.store, transfer.Options{
		SourceHost:      source.host,
		DestinationHost: destination.host,
		ReserveIDs:      firstID - 1,
		Progress: func(done, total int) {
			// Merging segments keeps an embedded load fast, but a database's vector indexes would slow it.
			if destination.dir != "" {
				destination.upkeep.request()
			}
			if progress != nil {
				progress(Progress{Done: done, Total: total})
			}
		},
	})
	if err == nil {
		destination.upkeep.request()
	}
	return CopyReport(report), err
}
