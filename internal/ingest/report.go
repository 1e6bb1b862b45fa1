package ingest

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/picture"
)

// Report says what a run did. The root package's SyncReport describes its fields.
type Report struct {
	Added, Updated, Moved, Unchanged int
	Missing, Placeholders            int
	Skipped                          []Skipped
	Offline                          []string
}

// Skipped is a file that gave no picture.
type Skipped struct {
	Path, Kind, Reason string
	Known              bool
}

// Progress says how many of the files that need reading have been read.
type Progress struct {
	Done, Total int
	Counting    bool
}

// Some kinds of skips.
const (
	notPicture = "not a picture"
	tooLarge   = "too large"
	tooSlow    = "too slow"
)

// isLimit reports whether a kind of skip may pass on a less busy machine, or with other limits.
func isLimit(kind string) bool { return kind == tooLarge || kind == tooSlow }

// videoExtensions are those of the videos that lie among people's pictures.
var videoExtensions = strings.Fields(
	".3gp .avi .flv .insv .lrv .m2ts .m4v .mkv .mov .mp4 .mpeg .mpg .mts .mxf .webm .wmv")

// skippedFor sorts a failure into its kind.
func skippedFor(path string, cause error) Skipped {
	skipped := Skipped{Path: path, Kind: "unreadable", Reason: strings.TrimPrefix(cause.Error(), path+": ")}
	if pathError, ok := errors.AsType[*fs.PathError](cause); ok {
		skipped.Reason = pathError.Err.Error()
	}
	unsupported, isUnsupported := errors.AsType[*picture.UnsupportedError](cause)
	limit, isOverLimit := errors.AsType[*picture.LimitError](cause)
	isOther := errors.Is(cause, picture.ErrNotPicture)
	switch {
	case errors.Is(cause, ErrNotDownloaded):
		skipped.Kind = ErrNotDownloaded.Error()
	case isUnsupported:
		skipped.Kind = unsupported.Kind
	case isOverLimit && limit.Timeout():
		skipped.Kind = tooSlow
	case isOverLimit:
		skipped.Kind = tooLarge
	case isOther && slices.Contains(videoExtensions, strings.ToLower(filepath.Ext(path))):
		skipped.Kind, skipped.Reason = "video", "videos are not indexed"
	case isOther:
		skipped.Kind = notPicture
	case picture.IsFault(cause):
		skipped.Kind = "damaged"
	}
	return skipped
}

// outcome is how a report counts a file.
type outcome uint8

const (
	uncounted outcome = iota
	added
	updated
	moved
	unchanged
	// completed is a picture that was counted as unchanged, and then given descriptors.
	completed
	placeholder
	outcomes
)

// tally is a run's report and progress, shared by its goroutines.
type tally struct {
	mu       sync.Mutex
	report   Report
	progress Progress
	counts   [outcomes]int
	// fates says what this run has done to each known picture.
	fates store.IDTable[fate]
}

type fate uint8

const (
	untouched fate = iota
	rewritten
	wentMissing
)

func (t *tally) setFate(id store.ID, now fate) {
	if *t.fates.At(id) == wentMissing {
		t.report.Missing--
	}
	if now == wentMissing {
		t.report.Missing++
	}
	*t.fates.At(id) = now
}

func (t *tally) count(o outcome, files int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.counts[o] += files
}

func (t *tally) skip(skipped Skipped) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.report.Skipped = append(t.report.Skipped, skipped)
}

func (t *tally) committed(changes []change) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, c := range changes {
		t.counts[c.outcome]++
		if c.put != nil && c.put.Record.ID != 0 && c.outcome != unchanged {
			t.setFate(c.put.Record.ID, rewritten)
		}
		for _, id := range c.deleted {
			t.setFate(id, rewritten)
		}
		if c.gone != 0 {
			t.setFate(c.gone, wentMissing)
		}
	}
}

// wasCounted reports whether this run has already changed a picture.
func (t *tally) wasCounted(id store.ID) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return *t.fates.At(id) != untouched
}

// advance changes the progress, and returns it.
func (t *tally) advance(change func(*Progress)) Progress {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.progress)
	return t.progress
}

func (t *tally) currentProgress() Progress { return t.advance(func(*Progress) {}) }

// final returns the report of a run that has ended.
func (t *tally) final() Report {
	report := t.report
	report.Added = t.counts[added]
	report.Updated = t.counts[updated] + t.counts[completed]
	report.Moved = t.counts[moved]
	report.Unchanged = max(0, t.counts[unchanged]-t.counts[completed])
	report.Placeholders = t.counts[placeholder]
	slices.SortFunc(report.Skipped, func(a, b Skipped) int { return cmp.Compare(a.Path, b.Path) })
	return report
}
