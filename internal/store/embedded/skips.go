package embedded

import (
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/segment"
)

// dirsWithSkips spares a query for each of the other directories. The set is shared.
func (v *view) dirsWithSkips(folder store.FolderID) map[string]bool {
	if len(v.skipped) == 0 {
		return nil
	}
	if cached, ok := v.skipDirs.Load(folder); ok {
		return cached.(map[string]bool)
	}
	dirs, dir := map[string]bool{}, ""
	v.catalog().each(`SELECT DISTINCT dir FROM skips WHERE folder = ?`, []any{folder}, []any{&dir}, func() { dirs[dir] = true })
	v.skipDirs.Store(folder, dirs)
	return dirs
}

func (v *view) skippedFiles(folder store.FolderID, dir string) (files []store.File) {
	var key string
	var stamp int64
	v.catalog().each(`SELECT key, stamp FROM skips WHERE folder = ? AND dir = ?`, []any{folder, dir}, []any{&key, &stamp}, func() {
		_, name := segment.SplitKey(key)
		files = append(files, store.File{Name: name, Stamp: store.Stamp(stamp)})
	})
	return files
}

func (v *view) Skips(limit int) (skips []store.Skip, err error) {
	if len(v.skipped) == 0 {
		return nil, nil
	}
	if limit <= 0 {
		limit = -1
	}
	err = v.do(func() {
		var skip store.Skip
		var stamp int64
		v.catalog().each(`SELECT folder, key, stamp, kind, reason FROM skips WHERE kind <> '' ORDER BY folder, key LIMIT ?`,
			[]any{limit}, []any{&skip.Folder, &skip.Key, &stamp, &skip.Kind, &skip.Reason}, func() {
				skip.Stamp = store.Stamp(stamp)
				skips = append(skips, skip)
			})
	})
	return skips, err
}

func (c *commit) skip(skip store.Skip) {
	if !c.hasFolder(skip.Folder) {
		return
	}
	c.unskip(skip.Folder, skip.Key)
	dir, _ := segment.SplitKey(skip.Key)
	c.tx.exec(`INSERT INTO skips VALUES (?, ?, ?, ?, ?, ?)`, skip.Folder, dir, skip.Key, int64(skip.Stamp), skip.Kind, skip.Reason)
	c.countSkip(skip.Kind, 1)
}

func (c *commit) unskip(folder store.FolderID, key string) {
	if len(c.skipped) == 0 {
		return
	}
	dir, _ := segment.SplitKey(key)
	var kind string
	if c.tx.one(&kind, `SELECT kind FROM skips WHERE folder = ? AND dir = ? AND key = ?`, folder, dir, key) {
		c.tx.exec(`DELETE FROM skips WHERE folder = ? AND dir = ? AND key = ?`, folder, dir, key)
		c.countSkip(kind, -1)
	}
}

func (c *commit) dropSkips(folder store.FolderID) {
	var kind string
	var count int
	c.tx.each(`SELECT kind, count(*) FROM skips WHERE folder = ? GROUP BY kind`, []any{folder}, []any{&kind, &count}, func() { c.countSkip(kind, -count) })
	c.tx.exec(`DELETE FROM skips WHERE folder = ?`, folder)
}

func (c *commit) countSkip(kind string, change int) {
	c.sideVersion = c.version
	if c.skipped[kind] += change; c.skipped[kind] <= 0 {
		delete(c.skipped, kind)
	}
}
