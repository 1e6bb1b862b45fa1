package huedex

import (
	"cmp"
	"context"

	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/store"
)

// Status sums up an index.
type Status struct {
	// Pictures counts all that can be found, Uploads among them. Missing counts
	// those whose files are gone, until they return or are pruned.
	Pictures, Uploads, Missing int
	Folders                    []FolderStatus
	Methods                    []MethodStatus
	// Skipped counts the files that gave no picture, by kind.
	Skipped map[string]int
	// Bytes is the index's size.
	Bytes int64
}

// FolderStatus describes an indexed folder.
type FolderStatus struct {
	Path string
	// Host is set when the folder is on another machine.
	Host     string
	Pictures int
	Offline  bool
	Exclude  []string
}

// MethodStatus describes a stored method.
type MethodStatus struct {
	Spec string
	// Pictures counts those that have its descriptor.
	Pictures int
	// Stale is set when another version of huedex wrote the descriptors.
	Stale bool
	// DescriptorBytes is the size of one descriptor, and Bytes that of all, with their accelerators.
	DescriptorBytes int
	Bytes           int64
	// SharedWith names the method whose descriptors this one reads, as cumhist does those of hist. Bytes is then 0.
	SharedWith string
}

// Status sums up the index.
func (ix *Index) Status(ctx context.Context) (Status, error) {
	return inSnapshot(ctx, ix, func(s snapshot) (Status, error) {
		totals, err := s.Totals()
		if err != nil {
			return Status{}, err
		}
		status := Status{Uploads: totals.Pictures[store.Uploads], Missing: totals.Missing, Skipped: totals.Skipped, Bytes: totals.Bytes}
		for _, count := range totals.Pictures {
			status.Pictures += count
		}
		for _, folder := range s.roots.Folders {
			described := FolderStatus{Path: folder.Path, Pictures: totals.Pictures[folder.ID], Offline: folder.Offline, Exclude: folder.Exclude}
			if folder.Host != ix.host {
				described.Host = folder.Host
			}
			status.Folders = append(status.Folders, described)
		}
		columns, err := s.Columns()
		for _, column := range columns {
			described := MethodStatus{Spec: column.Spec, Pictures: totals.Described[column], Stale: true, DescriptorBytes: column.Width, Bytes: totals.ColumnBytes[column]}
			if _, known := currentMethod(column); !known {
				status.Methods = append(status.Methods, described)
			}
			for _, name := range MethodNames() {
				if m, reads := readerOf(column, name); reads {
					described.Spec, described.Stale = m.Spec, ingest.ColumnOf(m) != column
					status.Methods = append(status.Methods, described)
					described.Bytes, described.SharedWith = 0, cmp.Or(described.SharedWith, m.Spec)
				}
			}
		}
		return status, err
	})
}

// Skipped lists up to limit of the files that gave no picture; 0 means all.
func (ix *Index) Skipped(ctx context.Context, limit int) ([]Skipped, error) {
	return inSnapshot(ctx, ix, func(s snapshot) ([]Skipped, error) {
		skips, err := s.Skips(limit)
		skipped := make([]Skipped, len(skips))
		for i, skip := range skips {
			folder, _ := s.roots.Folder(skip.Folder)
			skipped[i] = Skipped{Path: crawl.Tree{Root: folder.Path}.Path(skip.Key), Kind: skip.Kind, Reason: skip.Reason, Known: true}
		}
		return skipped, err
	})
}
