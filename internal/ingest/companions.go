package ingest

import (
	"cmp"
	"context"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/ingest/identity"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/picture"
)

// A picture's companions are the files beside it that belong to it: its XMP sidecar and,
// for a JPEG or a RAW file, the other of the two, which is its partner. The JPEG has the
// shot's record, and the RAW file is remembered as a skip that is never reported.

// companions has the names of a file's companions, or "".
type companions struct{ sidecar, partner string }

// JPEGExtensions are the spellings under which a RAW file's partner is looked for.
var JPEGExtensions = []string{".JPG", ".jpg", ".JPEG", ".jpeg"}

func stemOf(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// RAWKey returns the key of the RAW file that a JPEG's record also stands for, or "".
func RAWKey(record store.Record) string {
	if extension := record.Properties.First(RAW); extension != "" {
		return stemOf(record.Key) + "." + extension
	}
	return ""
}

// directory finds companions among one directory's files.
type directory struct {
	// sidecars are by their names without .xmp, in lower case. The others are by their stems.
	sidecars, raws, jpegs map[string]*crawl.File
}

func newDirectory(files []crawl.File) directory {
	d := directory{sidecars: map[string]*crawl.File{}, raws: map[string]*crawl.File{}, jpegs: map[string]*crawl.File{}}
	for i, file := range files {
		switch extension := path.Ext(file.Name); {
		case slices.Contains(JPEGExtensions, extension) || !file.Regular && !file.Placeholder:
		case strings.EqualFold(extension, ".xmp"):
			d.sidecars[strings.ToLower(stemOf(file.Name))] = &files[i]
		case picture.IsRAWName(file.Name):
			d.raws[stemOf(file.Name)] = &files[i]
		}
	}
	for i := 0; i < len(files) && len(d.raws) > 0; i++ {
		if slices.Contains(JPEGExtensions, path.Ext(files[i].Name)) && (files[i].Regular || files[i].Placeholder) {
			d.jpegs[stemOf(files[i].Name)] = &files[i]
		}
	}
	return d
}

// companionsOf returns nil if there are none, and a stamp that changes when the file or one of them does.
func (d directory) companionsOf(file crawl.File) (found *companions, stamp store.Stamp) {
	stamp = ownStamp(file.Stat)
	if len(d.sidecars)+len(d.jpegs) == 0 {
		return nil, stamp
	}
	stem := stemOf(file.Name)
	var partner *crawl.File
	if jpeg := d.jpegs[stem]; jpeg != nil && jpeg.Name == file.Name {
		partner = d.raws[stem]
	} else if picture.IsRAWName(file.Name) {
		partner = jpeg
	}
	// darktable and digiKam write a.jpg.xmp, and Adobe's programs a.xmp.
	sidecarNames := []string{file.Name, stem}
	if partner != nil && partner.Regular {
		found = &companions{partner: partner.Name}
		stamp = crawl.Joined(stamp, partner.Stamp)
		sidecarNames = append(sidecarNames, partner.Name)
	}
	for _, name := range sidecarNames {
		if sidecar := d.sidecars[strings.ToLower(name)]; sidecar != nil && sidecar.Regular {
			found = cmp.Or(found, &companions{})
			found.sidecar = sidecar.Name
			return found, crawl.Joined(stamp, sidecar.Stamp)
		}
	}
	return found, stamp
}

// hasJPEGInCloud reports whether a file is a RAW file whose partner cannot be read for now.
func (d directory) hasJPEGInCloud(file crawl.File) bool {
	jpeg := d.jpegs[stemOf(file.Name)]
	return jpeg != nil && jpeg.Placeholder && picture.IsRAWName(file.Name)
}

// goneJPEG returns the name under which the index has a RAW file's partner, if that file is gone.
func (d directory) goneJPEG(file crawl.File, entries map[string]entry) string {
	stem := stemOf(file.Name)
	if d.jpegs[stem] != nil || !picture.IsRAWName(file.Name) {
		return ""
	}
	for _, extension := range JPEGExtensions {
		if entries[stem+extension].present != 0 {
			return stem + extension
		}
	}
	return ""
}

// ownStamp is the stamp of a file that has no companions. A new revision of the readers changes it.
func ownStamp(stat crawl.Stat) store.Stamp { return crawl.Salted(stat.Stamp, picture.Revision) }

func (t *task) beside(name string) string { return crawl.Join(crawl.Parent(t.Key), name) }

// partner is what was read of the other file of a pair.
type partner struct {
	facts
	hash store.Hash
}

// readPartner returns nil unless the task has a partner that is a picture.
func (r *run) readPartner(ctx context.Context, t *task) (found *partner) {
	if t.companions == nil || t.companions.partner == "" {
		return nil
	}
	// A failure is reported by the partner's own task.
	_ = r.files.Read(ctx, r.path(t.Folder, t.beside(t.companions.partner)), func(data []byte) error {
		info, err := r.files.Inspect(ctx, data)
		if err == nil {
			found = &partner{factsOf(info), hashOf(data)}
		}
		return err
	})
	return found
}

// isSameShot tells a pair from two shots of one name, as when two cameras' files share a folder.
// Some cameras stamp the second file a moment later.
func (p *partner) isSameShot(info picture.Info) bool {
	const leeway = 2 // seconds
	if p == nil {
		return false
	}
	gap := p.taken - seconds(info.Taken)
	return p.taken == 0 || info.Taken.IsZero() || max(gap, -gap) <= leeway
}

// gather sets a task's facts from its file, its partner and its sidecar.
func (r *run) gather(t *task, info picture.Info, other *partner) {
	f := factsOf(info)
	if other.isSameShot(info) {
		f.completeWith(other.facts)
		f.raw = strings.TrimPrefix(path.Ext(t.companions.partner), ".")
		t.Partner = &identity.Partner{Hash: other.hash}
	}
	if t.companions != nil && t.companions.sidecar != "" {
		f = r.withSidecar(t, f)
	}
	t.Taken = f.taken
	t.facts = &f
	if f.title == "" && len(f.keywords) == 0 {
		// A run may hold a million tasks, and most differ in nothing but the date.
		shared, _ := r.plainFacts.LoadOrStore([3]any{f.camera, f.rating, f.raw}, t.facts)
		t.facts = shared.(*facts)
	}
}

// applyFacts gives a record the task's facts, and reports whether that changed anything.
func (t *task) applyFacts(record *store.Record) bool {
	f := *t.facts
	f.taken = t.Taken
	return f.applyTo(record)
}

// withSidecar reports a bad sidecar, and then leaves the picture with its own facts.
func (r *run) withSidecar(t *task, own facts) facts {
	file := r.path(t.Folder, t.beside(t.companions.sidecar))
	xmp, err := readStart(file, picture.MaxSidecarBytes+1)
	if err != nil {
		t.stamp = crawl.Unsettled(t.stamp) // The next run tries again.
		r.tally.skip(skippedFor(file, err))
		return own
	}
	info := picture.Info{
		Taken: timeOf(own.taken), Keywords: own.keywords, Title: own.title, Camera: own.camera, Rating: own.rating,
	}
	if info, err = info.WithSidecar(xmp); err != nil {
		r.tally.skip(skippedFor(file, err))
	}
	joined := factsOf(info)
	joined.raw = own.raw
	return joined
}

func readStart(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}
