package huedex

import (
	"context"

	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/search"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/transfer"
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
	// Identity tells the index from others, and from one that is built again in its place.
	Identity string
	// Revision differs after any process has changed the index.
	Revision int64
	// AwaitingVectorIndex counts the pictures that have yet to join PostgreSQL's vector indexes.
	// Searches in the database score them one by one.
	AwaitingVectorIndex int
	// Mirror is nil unless the index is in PostgreSQL and was opened [WithMirror].
	Mirror *MirrorStatus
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
	// SharedWith names the method whose descriptors this one reads, as cumhist does those of
	// hist. Bytes is then 0.
	SharedWith string
}

// Status sums up the index.
func (ix *Index) Status(ctx context.Context) (Status, error) {
	mirror, err := ix.mirrorStatus(ctx)
	if err != nil {
		return Status{}, err
	}
	return search.Read(ctx, ix.reader, func(s *search.Snapshot) (Status, error) {
		totals, err := s.Totals()
		if err != nil {
			return Status{}, err
		}
		status := Status{
			Uploads: totals.Pictures[store.Uploads], Missing: totals.Missing,
			Skipped: totals.Skipped, Bytes: totals.Bytes, Identity: totals.Identity, Revision: totals.Revision,
			AwaitingVectorIndex: totals.AwaitingVectorIndex, Mirror: mirror,
		}
		for _, count := range totals.Pictures {
			status.Pictures += count
		}
		for _, folder := range s.Roots.Folders {
			status.Folders = append(status.Folders, folderStatus(s.Roots, folder, totals))
		}
		columns, err := s.Columns()
		for _, column := range columns {
			status.Methods = append(status.Methods, methodStatuses(s.Methods, column, totals)...)
		}
		return status, err
	})
}

func folderStatus(roots crawl.Roots, folder store.Folder, totals store.Totals) FolderStatus {
	status := FolderStatus{
		Path: folder.Path, Pictures: totals.Pictures[folder.ID], Offline: folder.Offline, Exclude: folder.Exclude,
	}
	if folder.Host != roots.Host {
		status.Host = folder.Host
	}
	return status
}

// methodStatuses describes each method that reads a column, or else the column itself.
func methodStatuses(methods *ingest.Methods, column store.Column, totals store.Totals) []MethodStatus {
	status := MethodStatus{
		Spec: column.Spec, Pictures: totals.Described[column], Stale: true,
		DescriptorBytes: column.Width, Bytes: totals.ColumnBytes[column],
	}
	readers := methods.Readers(column)
	if len(readers) == 0 {
		return []MethodStatus{status}
	}
	var statuses []MethodStatus
	for _, m := range readers {
		status.Spec = m.Spec
		status.Stale = ingest.ColumnOf(m) != column
		statuses = append(statuses, status)
		status.Bytes = 0
		status.SharedWith = readers[0].Spec
	}
	return statuses
}

// Skipped lists up to limit of the files that gave no picture; 0 means all.
func (ix *Index) Skipped(ctx context.Context, limit int) ([]Skipped, error) {
	return search.Read(ctx, ix.reader, func(s *search.Snapshot) ([]Skipped, error) {
		skips, err := s.Skips(limit)
		return convertAll(skips, func(skip store.Skip) Skipped {
			folder, _ := s.Roots.Folder(skip.Folder)
			path := crawl.Tree{Root: folder.Path}.Path(skip.Key)
			return Skipped{Path: path, Kind: skip.Kind, Reason: skip.Reason, Known: true}
		}), err
	})
}

// Missing lists up to limit of the pictures whose files are gone, in order of id; 0 means all.
// For the next page, pass the last id as after.
func (ix *Index) Missing(ctx context.Context, after string, limit int) ([]Record, error) {
	afterID, valid := search.ParseID(after)
	if after != "" && !valid {
		return nil, store.Invalidf("%q is not an id", after)
	}
	return search.Read(ctx, ix.reader, func(s *search.Snapshot) ([]Record, error) {
		stored, err := s.List(store.Listing{Missing: true, After: afterID, Limit: max(limit, 0)})
		return publicRecords(s.Roots, stored), err
	})
}

// Problem is one finding of [Index.Check] or [Index.Repair].
type Problem struct {
	Description string
	Repaired    bool
}

func publicProblems(problems []store.Problem) []Problem {
	return convertAll(problems, func(problem store.Problem) Problem { return Problem(problem) })
}

// Check verifies the index's checksums and consistency, and changes nothing.
func (ix *Index) Check(ctx context.Context) ([]Problem, error) {
	pipeline, err := ix.writer(wholeIndex)
	if err != nil {
		return nil, err
	}
	problems, err := pipeline.Store.Check(ctx, false)
	return publicProblems(problems), err
}

// Repair is [Index.Check] that also rebuilds damaged descriptors, from the files
// and from the copies of added pictures. It never drops a picture or a tag.
func (ix *Index) Repair(ctx context.Context) ([]Problem, error) {
	pipeline, err := ix.writer(wholeIndex)
	if err != nil {
		return nil, err
	}
	problems, err := pipeline.Store.Check(ctx, true)
	if err == nil {
		pipeline.Columns, err = ix.prepareColumns(ctx)
	}
	if err == nil {
		err = pipeline.Fill(ctx)
	}
	return publicProblems(problems), err
}

// CopyReport counts the pictures of a copy.
type CopyReport struct {
	// Copied pictures were written, and Unchanged ones were already there.
	Copied, Unchanged int
	// Incomplete counts those among them with a descriptor or a reduced copy that could not be
	// copied, because it is damaged or lost in the source. [Index.Check] names them.
	Incomplete int
}

// Copy writes one index's pictures into another, with their ids, descriptors, tags
// and reduced copies. It decodes nothing. The destination must be empty or an
// earlier copy of the same source, so a copy that was cut off can be run again.
// PostgreSQL builds its vector indexes afterward, which [Index.Close] waits for.
func Copy(ctx context.Context, source, destination *Index, progress func(Progress)) (CopyReport, error) {
	from, to := source.reader, destination.reader
	if from.Scope != nil || to.Scope != nil {
		return CopyReport{}, errConfined
	}
	report, err := transfer.Copy(ctx, source.store.Store, destination.store.Store, transfer.Options{
		SourceHost:      from.Host,
		DestinationHost: to.Host,
		ReserveIDs:      ingest.FirstID - 1,
		Progress: func(done, total int) {
			// Merging segments keeps an embedded load fast, but a database's vector indexes would slow it.
			if to.IndexDir != "" {
				destination.store.RequestUpkeep()
			}
			if progress != nil {
				progress(Progress{Done: done, Total: total})
			}
		},
	})
	if err == nil {
		destination.store.RequestUpkeep()
	}
	return CopyReport(report), err
}
