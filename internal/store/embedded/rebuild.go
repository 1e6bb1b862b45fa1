package embedded

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/segment"
	"github.com/huedex/huedex/internal/store/embedded/sqlitescan"
	"github.com/huedex/huedex/internal/store/embedded/wire"
)

// rebuilder makes a new catalog from what survives: the rows of the damaged one that pass
// their checksums, the spare, and the segment files.
type rebuilder struct {
	// commit writes the new catalog.
	*commit
	// found is the newest state that survives, or nil. It is stale if later commits were made.
	found *state
	stale bool
	// lastVersion is the latest commit of which there is any trace.
	lastVersion int
	salvaged    map[segment.Name]*salvaged
	// losses say what could not be recovered.
	losses []store.Problem

	// ids and keys are those of the pictures that the new catalog has so far.
	ids  map[store.ID]bool
	keys map[store.FileKey]bool
	// copies has the pictures whose reduced copies it has.
	copies map[store.ID]bool
}

// salvaged is what survives of a segment. Any field but the name may be missing.
type salvaged struct {
	name                  segment.Name
	layout                *segment.Layout
	marks, inline, backup []byte
	// marksAreLast says that the marks are known to be those of the last commit.
	marksAreLast bool
}

// rebuildCatalog replaces the catalog, and moves the damaged one into a folder of its own.
// The caller holds the merge lock.
func (s *diskStore) rebuildCatalog(ctx context.Context, damage catalogDamage) ([]store.Problem, error) {
	unlock, err := s.lockWriter(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	s.loading.Lock()
	defer s.loading.Unlock()
	if s.current == nil {
		return nil, errClosed
	}
	// SQLite must be done with the files first. The next transaction connects again.
	_ = s.disconnect()

	r := &rebuilder{
		commit:      &commit{state: newState(), ctx: ctx, store: s},
		lastVersion: s.notice.version(),
		salvaged:    map[segment.Name]*salvaged{},
		ids:         map[store.ID]bool{},
		copies:      map[store.ID]bool{},
		keys:        map[store.FileKey]bool{},
	}
	err = s.writeDraft(func(tx *transaction) error {
		r.tx = tx
		return segment.Guard(r.run)
	})
	if err != nil {
		return nil, fmt.Errorf("rebuilding the catalog in %s: %w", s.dir, err)
	}
	kept, err := s.swapCatalog(r.state)
	if err != nil {
		return nil, fmt.Errorf("replacing the catalog in %s; is another program using it? %w", s.dir, err)
	}
	description := fmt.Sprintf("%v; the damaged files are kept in %s", damage, kept)
	return append([]store.Problem{{Description: description, Repaired: true}}, r.losses...), nil
}

// swapCatalog installs the draft. It returns the folder that has the old catalog, and
// the segment files that the new one does not use.
func (s *diskStore) swapCatalog(next *state) (string, error) {
	kept, err := os.MkdirTemp(s.dir, time.Now().Format("damaged-2006-01-02-*"))
	if err != nil {
		return "", err
	}
	files := []string{catalogFile, logFile, sharedFile, spareFile}
	unused, err := s.strays(next)
	if err != nil {
		return "", err
	}
	for _, name := range unused {
		files = append(files, name.File())
	}
	for _, file := range files {
		err := s.disk.Rename(s.path(file), filepath.Join(kept, file))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	if err := s.disk.Rename(s.path(draftFile), s.path(catalogFile)); err != nil {
		return "", err
	}
	s.spareDue.Store(true)
	return kept, errors.Join(s.disk.SyncDir(kept), s.disk.SyncDir(s.dir), s.announce(next.version))
}

func (r *rebuilder) lose(format string, args ...any) {
	r.losses = append(r.losses, store.Problem{Description: fmt.Sprintf(format, args...)})
}

func (r *rebuilder) run() error {
	if err := r.scanCatalog(); err != nil {
		return err
	}
	r.addSpare()
	r.adoptState()
	segments, err := r.segmentsByTrust()
	if err != nil {
		return err
	}
	for _, from := range segments {
		if err := cmp.Or(r.ctx.Err(), r.recoverSegment(from)); err != nil {
			return err
		}
	}
	if r.found == nil && len(r.segments) == 0 {
		return errors.New("nothing in it can be read; restore a backup, or move the folder aside and index again")
	}
	if r.stale {
		// Pictures that are lost or deleted may have had higher ids than any that survives.
		r.lastID += 1_000_000
	}
	r.tx.exec(`UPDATE state SET data = ?`, r.encode())
	return nil
}

func (r *rebuilder) segment(name segment.Name) *salvaged {
	if r.salvaged[name] == nil {
		r.salvaged[name] = &salvaged{name: name}
	}
	return r.salvaged[name]
}

// scanCatalog writes the reduced copies and notes that are sound to the new catalog, and
// gathers the rest. Skips have no checksum, and are left for the next sync to find again.
func (r *rebuilder) scanCatalog() error {
	var files [2][]byte
	for i, name := range []string{catalogFile, logFile} {
		data, err := r.store.disk.Map(r.store.path(name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		defer unmap(data)
		files[i] = data
	}
	for row := range sqlitescan.Rows(files[0], files[1], pageSize) {
		switch fields := row.Fields; len(fields) {
		case 2:
			r.salvagePair(row.ID, fields[1])
		case 3:
			if note, sound := decodeNote(wire.Correct(fields[2])); sound {
				r.putNote(note)
			}
		case 5:
			from := r.segment(segment.Name(row.ID))
			if layout, sound := segment.DecodeLayout(wire.Correct(fields[2])); sound {
				from = r.segment(layout.Name)
				from.layout = layout
			}
			from.marks = wire.Correct(fields[3])
			from.marksAreLast = from.marks != nil
			from.inline = slices.Clone(fields[4])
			r.lastVersion = max(r.lastVersion, versionOfMarks(from.marks))
		}
	}
	return nil
}

// salvagePair takes a row of two fields, which is a reduced copy, a segment's backup or the state.
func (r *rebuilder) salvagePair(id int64, blob []byte) {
	owner, data, sealed := decodeCopy(blob)
	if !sealed || owner != store.ID(id) {
		if _, sound := segment.DecodeBackup(blob); sound {
			r.segment(segment.Name(id)).backup = slices.Clone(blob)
			return
		}
		// Correcting takes time, so it is tried only on the first row of a table, as the state is.
		if sealed || id == 1 {
			if state, sound := decodeState(wire.Correct(blob)); sound {
				r.found = state
				return
			}
		}
	}
	if sealed {
		r.putReducedCopy(owner, data)
		r.copies[owner] = true
	}
}

func versionOfMarks(sealed []byte) int { return wire.Unseal(sealed).Count() }

func (r *rebuilder) addSpare() {
	spare, segments := r.store.readSpare()
	switch {
	case spare == nil || r.found != nil && r.found.identity != spare.identity:
		r.stale = r.found == nil
		return
	case r.found == nil || r.found.version < spare.version:
		if r.found != nil {
			// The catalog has fallen back to an earlier commit, and its segments with it.
			clear(r.salvaged)
		}
		r.found = spare
		r.stale = r.lastVersion > spare.version
	}
	for _, spared := range segments {
		from := r.segment(spared.name)
		from.layout, from.inline = spared.layout, spared.inline
		if versionOfMarks(spared.marks) > versionOfMarks(from.marks) {
			from.marks = spared.marks
			from.marksAreLast = false
		}
	}
}

// adoptState starts the new state from the one that was found, and reports what that shows to be lost.
func (r *rebuilder) adoptState() {
	old := cmp.Or(r.found, newState()).next()
	r.version = max(old.version, r.lastVersion+1)
	r.tablesVersion = r.version
	r.identity = old.identity
	r.lastID = old.lastID
	r.folders, r.lastFolder = slices.Clone(old.folders), old.lastFolder
	r.columns, r.lastColumn = old.columns, old.lastColumn
	switch {
	case r.found == nil:
		r.lose("the lists of folders, methods and notes are lost, and the latest changes and uploads may be; " +
			"index the folders again to get their descriptors")
	case r.stale:
		r.lose("the catalog's last commits, after number %d, are lost in part; "+
			"index the folders again, and check the latest tags and uploads", r.found.version)
	}
	for _, kind := range slices.Sorted(maps.Keys(old.notes)) {
		if lost := old.notes[kind] - r.notes[kind]; lost > 0 {
			r.lose("notes of the kind %q that are lost: %d of %d", kind, lost, old.notes[kind])
		}
	}
}

// segmentsByTrust lists the segments to recover. Where two have the same picture, the first is right:
// those whose marks are known come first, and otherwise the newest.
func (r *rebuilder) segmentsByTrust() ([]*salvaged, error) {
	known := cmp.Or(r.found, newState())
	var segments []*salvaged
	for _, entry := range known.segments {
		from := r.segment(entry.name)
		if !r.stale {
			from.marksAreLast = versionOfMarks(from.marks) == entry.changed
		}
		segments = append(segments, from)
	}
	if r.stale {
		unlisted, err := r.store.strays(known)
		if err != nil {
			return nil, err
		}
		slices.SortFunc(unlisted, func(a, b segment.Name) int { return r.written(a).Compare(r.written(b)) })
		for _, name := range slices.Concat(unlisted, slices.Sorted(maps.Keys(r.salvaged))) {
			if from := r.segment(name); !slices.Contains(segments, from) {
				segments = append(segments, from)
			}
		}
	}
	var sure, unsure []*salvaged
	for _, from := range slices.Backward(segments) {
		if from.marksAreLast {
			sure = append(sure, from)
		} else {
			unsure = append(unsure, from)
		}
	}
	return append(sure, unsure...), nil
}

func (r *rebuilder) written(name segment.Name) time.Time {
	if info, err := os.Stat(r.store.path(name.File())); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// recoverSegment lists a segment in the new catalog. If its layout is lost, so are its
// descriptors, and its records go to a new segment.
func (r *rebuilder) recoverSegment(from *salvaged) (err error) {
	data := from.inline
	if len(data) == 0 {
		from.inline = nil
		if data, err = r.store.disk.Map(r.store.path(from.name.File())); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		defer unmap(data)
	}
	records, sound := segment.DecodeBackup(from.backup)
	if !sound || from.layout != nil && !from.layout.Fits(records) {
		records = segment.FindRecords(from.name, data)
	}
	switch {
	case records == nil && r.stale:
		// It may as well have been merged into another since the state that was found.
		return nil
	case records == nil && from.layout == nil:
		r.lose("all pictures of segment %s are lost, with their tags", from.name.File())
		return nil
	case records == nil:
		r.lose("up to %d pictures, with ids from %v to %v, are lost with their tags",
			from.layout.Count, from.layout.FirstID, from.layout.LastID)
		return nil
	}

	marks := r.reconcile(from, records)
	if marks.dead.Count(len(records)) == len(records) {
		return nil
	}
	b := &built{Layout: from.layout, inline: from.inline, backup: segment.EncodeBackup(records)}
	if from.layout == nil {
		if r.found != nil {
			r.lose("the descriptors and vectors of up to %d pictures are lost; "+
				"descriptors are made again where the pictures can be read", len(records))
		}
		rows := make([]newRow, len(records))
		for i := range rows {
			rows[i].record = records[i]
		}
		if b, err = r.store.build(r.ctx, rows, nil, nil); err != nil {
			return err
		}
	}
	for _, column := range b.Columns {
		r.lastColumn = max(r.lastColumn, column.Serial)
	}
	b.marks = marks
	r.add(b)
	return nil
}

// reconcile returns a segment's marks, changed so that each id and key occurs once in the
// index. It also makes the state cover the segment's ids and folders.
func (r *rebuilder) reconcile(from *salvaged, records [][]byte) *marks {
	stored, sound := decodeMarks(from.marks, len(records))
	if !sound {
		stored = marks{}
	}
	edited := stored.editable(len(records))
	recovered := 0
	for row, record := range records {
		head := segment.HeadOf(record)
		r.lastID = max(r.lastID, head.ID)
		// A state that is not stale lacks a folder only if that was removed.
		if edited.isDead(row) || r.ids[head.ID] || !r.stale && !r.hasFolder(head.Folder) {
			edited.kill(row)
			continue
		}
		recovered++
		r.ids[head.ID] = true
		r.requireFolder(head.Folder)
		if head.Folder == store.Uploads && !r.copies[head.ID] {
			// This fails its checksum, so that checks name the picture until it is added again.
			r.tx.exec(`INSERT INTO copies VALUES (?, x'')`, head.ID)
		}
		key := store.FileKey{Folder: head.Folder, Key: string(head.Key)}
		if r.keys[key] {
			edited.setMissing(row, true)
		} else if !edited.isMissing(row) {
			r.keys[key] = true
		}
	}
	if !from.marksAreLast && recovered > 0 {
		r.lose("%d pictures, with ids from %v to %v, are recovered without their latest list of deletions; "+
			"any that were deleted or missing are back",
			recovered, segment.HeadOf(records[0]).ID, segment.HeadOf(records[len(records)-1]).ID)
	}
	return edited
}

// requireFolder adds a stand-in for a folder whose path is lost.
func (r *rebuilder) requireFolder(id store.FolderID) {
	if r.hasFolder(id) {
		return
	}
	standIn := store.Folder{ID: id, Path: r.store.path(fmt.Sprint("lost-folder-", id)), Offline: true}
	i, _ := store.FindFolder(r.folders, id)
	r.folders = slices.Insert(r.folders, i, standIn)
	r.lastFolder = max(r.lastFolder, id)
	r.lose("the path of a folder is lost, but not its pictures' tags; give it with: huedex relocate %q FOLDER",
		standIn.Path)
}
