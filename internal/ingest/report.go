package ingest

import (
	"errors"
	"io/fs"
	"strings"
	"sync"

	"github.com/huedex/huedex/picture"
)

// Report says what a run did.
type Report struct {
	// Added counts new pictures. Updated counts those that were edited, came back
	// to their place, or were given the descriptors that they lacked.
	Added, Updated, Moved, Unchanged int
	// Missing counts the pictures whose files this run found to be gone.
	Missing int
	// Skipped are the files that gave no picture, in this run or an earlier one.
	Skipped []Skipped
	// Offline are the folders that are absent, unreadable or suddenly empty.
	Offline []string
}

// Changed reports whether searches may now give other results.
func (r Report) Changed() bool { return r.Added+r.Updated+r.Moved+r.Missing > 0 }

// Skipped is a file that gave no picture.
type Skipped struct {
	Path string
	// Kind groups files that failed alike, such as "camera RAW" or "damaged".
	Kind   string
	Reason string
	// Known is set when an earlier run found this out, so the file was not read again.
	Known bool
}

// SkippedFor sorts a failure into its kind.
func SkippedFor(path string, cause error) Skipped {
	skipped := Skipped{Path: path, Kind: "unreadable", Reason: strings.TrimPrefix(cause.Error(), path+": ")}
	if pathError, ok := errors.AsType[*fs.PathError](cause); ok {
		skipped.Reason = pathError.Err.Error()
	}
	if unsupported, ok := errors.AsType[*picture.UnsupportedError](cause); ok {
		skipped.Kind = unsupported.Kind
	} else if _, ok := errors.AsType[*picture.LimitError](cause); ok {
		skipped.Kind = "too large"
	} else if errors.Is(cause, picture.ErrNotPicture) {
		skipped.Kind = "not a picture"
	} else if picture.IsFault(cause) {
		skipped.Kind = "damaged"
	}
	return skipped
}

// Progress says how many of the files that need reading have been read.
type Progress struct {
	Done, Total int
	// Counting is set while folders are still being listed, so Total may grow.
	Counting bool
}

// tally is a run's report and progress, shared by its goroutines.
type tally struct {
	mu       sync.Mutex
	report   Report
	progress Progress
}

func (t *tally) update(change func(*Report, *Progress)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.report, &t.progress)
}

func (t *tally) currentProgress() Progress {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.progress
}

func (t *tally) skip(skipped Skipped) {
	t.update(func(report *Report, _ *Progress) { report.Skipped = append(report.Skipped, skipped) })
}
