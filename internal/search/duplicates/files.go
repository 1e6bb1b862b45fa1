package duplicates

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"io"
	"os"
	"slices"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/internal/search"
	"github.com/huedex/huedex/internal/store"
)

// chunkSize is the number of records or notes that one snapshot reads.
const chunkSize = 1000

// A digest is the SHA-256 of a whole file, as text. The index's own hash will not
// do to delete by: it may be stale, it can be forged, and of a RAW file it covers only a part.
type digest string

func digestOf(sum []byte) digest { return digest(base64.RawStdEncoding.EncodeToString(sum)) }

// A name is one record of a file.
type name struct {
	store.Record
	// link is set if the name leads to the file through a symbolic link.
	link     bool
	archived bool
}

// A file is one picture on a disk, or one upload.
type file struct {
	// names has more than one if there are links. The first is the one to show.
	names  []name
	source search.Source
	stat   crawl.Stat
	inode  os.FileInfo
	digest digest
	// doubt says why the file cannot be confirmed, if so.
	doubt   string
	content *content
}

func (f *file) record() store.Record { return f.names[0].Record }
func (f *file) isUpload() bool       { return f.record().Folder == store.Uploads }

// A content is the bytes that some files share.
type content struct {
	digest digest
	// files start with the one to keep.
	files []*file
	// partners are the earlier contents of its cluster that it may be a copy of.
	partners []*content
	// unreadable is set once it has failed to decode.
	unreadable atomic.Bool
}

func (c *content) record() store.Record { return c.files[0].record() }
func (c *content) pixels() int64        { return int64(c.record().Width) * int64(c.record().Height) }

// showsAll reports whether the pixels that huedex decodes are the whole of a format's
// picture. Of a RAW file it sees only the preview, and of a PDF the first page.
func showsAll(format string) bool {
	return slices.Contains([]string{"jpeg", "png", "gif", "webp", "tiff", "bmp", "avif", "heic"}, format)
}

// identify finds the files and contents of each crowd.
func (r *run) identify(ctx context.Context, crowds []*crowd) error {
	var ids []store.ID
	for _, c := range crowds {
		ids = append(ids, c.ids...)
	}
	files, err := r.readFiles(ctx, ids, func(string) bool { return true })
	if err != nil {
		return err
	}
	var contents []*content
	for _, c := range crowds {
		c.files, c.contents = gather(c.ids, files)
		if len(c.contents) > 1 {
			contents = append(contents, c.contents...)
		}
	}
	return r.memory.load(ctx, contents)
}

// readFiles returns a file with its digest, or its doubt, for each picture that is
// still there and has a wanted format.
func (r *run) readFiles(ctx context.Context, ids []store.ID, wanted func(string) bool) (map[store.ID]*file, error) {
	r.expect(len(ids))
	files := make(map[store.ID]*file, len(ids))
	for chunk := range slices.Chunk(ids, chunkSize) {
		var notes map[string]*fileNote
		found, err := search.Read(ctx, r.reader, func(s *search.Snapshot) (found []*file, err error) {
			keys := make([]string, len(chunk))
			for i, id := range chunk {
				keys[i] = id.String()
			}
			if notes, err = readNotes[fileNote](s, fileNotes, keys); err != nil {
				return nil, err
			}
			return r.locate(s, chunk)
		})
		if err != nil {
			return nil, err
		}
		found = slices.DeleteFunc(found, func(f *file) bool { return !wanted(f.record().Format) })
		r.advance(len(chunk)-len(found), 0)
		err = r.each(ctx, len(found), func(i int) error {
			defer r.step()
			if f := found[i]; f.doubt == "" {
				f.doubt = r.examine(ctx, f, notes[f.record().ID.String()])
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		for _, f := range found {
			files[f.record().ID] = f
		}
	}
	return files, nil
}

// locate finds where the pictures' bytes are.
func (r *run) locate(s *search.Snapshot, ids []store.ID) (files []*file, err error) {
	records, err := s.Records(ids)
	if err != nil {
		return nil, err
	}
	for _, record := range records {
		if record.Missing {
			continue
		}
		f := &file{names: []name{{Record: record, archived: r.archive[record.ID]}}}
		files = append(files, f)
		f.source, err = s.Content(record)
		folder, inFolder := s.Roots.Folder(record.Folder)
		switch {
		case errors.Is(err, store.ErrUnavailable):
			f.doubt = whyUnavailable(s.Roots, folder, record)
		case err != nil && !errors.Is(err, store.ErrDamaged):
			return nil, err
		case inFolder:
			f.names[0].link = f.source.Name != crawl.Tree{Root: folder.Path}.Path(record.Key)
		case xxh3.Hash128(f.source.Data).Bytes() != record.Hash || !showsAll(record.Format):
			f.source.Data = nil
			f.doubt = DoubtReduced
		}
	}
	return files, nil
}

func whyUnavailable(roots crawl.Roots, folder store.Folder, record store.Record) string {
	if folder.Host != roots.Host {
		return DoubtOtherHost
	}
	if stat, err := crawl.StatFile(crawl.Tree{Root: folder.Path}.Path(record.Key)); err == nil && stat.Regular {
		return DoubtOutside
	}
	return DoubtOffline
}

// examine gives a file its digest, or returns the doubt about it.
func (r *run) examine(ctx context.Context, f *file, note *fileNote) (doubt string) {
	if f.isUpload() {
		sum := sha256.Sum256(f.source.Data)
		f.digest = digestOf(sum[:])
		if note == nil || note.Digest != f.digest {
			// This note only keeps the content's verdicts from being pruned.
			r.memory.put(ctx, fileNotes, f.record().ID.String(), fileNote{Hash: hashText(f.record()), Digest: f.digest})
		}
		return ""
	}
	var statErr, inodeErr error
	f.stat, statErr = crawl.StatFile(f.source.Name)
	f.inode, inodeErr = os.Stat(f.source.Name)
	if statErr != nil || inodeErr != nil {
		return DoubtOffline
	}
	record := f.record()
	if note != nil && crawl.Unchanged(note.Stamp, f.stat.Stamp) && note.Hash == hashText(record) {
		f.digest = note.Digest
		return ""
	}
	whole, hash, err := hashFile(ctx, f.source.Name)
	if err != nil {
		return DoubtUnreadable
	}
	if hash != record.Hash && showsAll(record.Format) {
		return DoubtChanged
	}
	f.digest = whole
	r.memory.put(ctx, fileNotes, record.ID.String(), fileNote{f.stat.Stamp, hashText(record), whole})
	return ""
}

// hashFile returns a file's digest, and its hash as the index takes it.
func hashFile(ctx context.Context, path string) (digest, store.Hash, error) {
	opened, err := os.Open(path)
	if err != nil {
		return "", store.Hash{}, err
	}
	defer opened.Close()
	strong, quick := sha256.New(), xxh3.New()
	for err == nil {
		const betweenChecks = 16 << 20
		_, err = io.CopyN(io.MultiWriter(strong, quick), opened, betweenChecks)
		err = cmp.Or(err, ctx.Err())
	}
	if !errors.Is(err, io.EOF) {
		return "", store.Hash{}, err
	}
	return digestOf(strong.Sum(nil)), quick.Sum128().Bytes(), nil
}

var errChanged = errors.New("the file has changed")

// read returns a content's bytes, and makes sure that they are still those of its digest.
func (r *run) read(ctx context.Context, c *content) (data []byte, err error) {
	err = c.files[0].source.Read(ctx, r.reader.Decoder, func(borrowed []byte) error {
		data = bytes.Clone(borrowed)
		return nil
	})
	if sum := sha256.Sum256(data); err == nil && digestOf(sum[:]) != c.digest {
		return nil, errChanged
	}
	return data, err
}

// gather joins the names of one file, and then the files that have the same bytes.
// The contents come in the order in which to compare them, from large to small.
func gather(ids []store.ID, byID map[store.ID]*file) (files []*file, contents []*content) {
	byDigest := map[digest]*content{}
	sameFiles := fileSet{map[uint32][]*file{}, map[int64][]*file{}}
	for _, id := range ids {
		f := byID[id]
		if f == nil {
			continue
		}
		if first := sameFiles.add(f); first != f {
			first.names = append(first.names, f.names...)
			continue
		}
		files = append(files, f)
		if f.doubt != "" {
			continue
		}
		if byDigest[f.digest] == nil {
			byDigest[f.digest] = &content{digest: f.digest}
			contents = append(contents, byDigest[f.digest])
		}
		f.content = byDigest[f.digest]
		f.content.files = append(f.content.files, f)
	}
	for _, f := range files {
		slices.SortStableFunc(f.names, compareNames)
	}
	for _, c := range contents {
		slices.SortStableFunc(c.files, compareFiles)
	}
	slices.SortStableFunc(contents, func(a, b *content) int {
		return cmp.Or(cmp.Compare(b.pixels(), a.pixels()), cmp.Compare(b.record().Bytes, a.record().Bytes))
	})
	return files, contents
}

// A fileSet finds the names that lead to one file. The keys only narrow the search.
type fileSet struct {
	byID   map[uint32][]*file
	byTime map[int64][]*file
}

// add returns the file that f is another name of, or else keeps f and returns it.
func (s fileSet) add(f *file) *file {
	// Whole trees of files can have one time, so only so many are kept under each.
	const maxOfOneTime = 100
	if f.inode == nil {
		return f
	}
	id, modified := crawl.FileID(f.stat.Stamp), f.stat.Modified.UnixNano()
	for _, other := range s.byID[id] {
		if os.SameFile(f.inode, other.inode) {
			return other
		}
	}
	for _, other := range s.byTime[modified] {
		if f.digest == other.digest && crawl.SeenTwice(f.stat, other.stat) {
			return other
		}
	}
	s.byID[id] = append(s.byID[id], f)
	if len(s.byTime[modified]) < maxOfOneTime {
		s.byTime[modified] = append(s.byTime[modified], f)
	}
	return f
}

// compareNames puts a file's own names before links to it. So a link in an archive
// does not make the archive have a picture.
func compareNames(a, b name) int {
	return cmp.Or(lists.TrueFirst(!a.link, !b.link), lists.TrueFirst(a.archived, b.archived),
		cmp.Compare(len(a.Key), len(b.Key)))
}

// compareFiles puts first the one to keep of two files that are as good as each other.
func compareFiles(a, b *file) int {
	order, _ := prefer(a, b)
	return order
}

// prefer is compareFiles, with the reason.
func prefer(a, b *file) (order int, reason string) {
	nameA, nameB := a.names[0], b.names[0]
	for _, rule := range []struct {
		order  int
		reason string
	}{
		{lists.TrueFirst(nameA.archived, nameB.archived), "in the archive"},
		{lists.TrueFirst(!a.isUpload(), !b.isUpload()), "a file, not an upload"},
		{lists.TrueFirst(!nameA.link, !nameB.link), "not a link"},
		{lists.TrueFirst(nameA.Properties[ingest.RAW] != nil, nameB.Properties[ingest.RAW] != nil),
			"beside its RAW file"},
		{cmp.Compare(a.stat.Modified.Unix(), b.stat.Modified.Unix()), "the oldest"},
		{cmp.Compare(nameB.Bytes, nameA.Bytes), "the largest file"},
		{cmp.Compare(len(nameA.Key), len(nameB.Key)), "the shortest name"},
	} {
		if rule.order != 0 {
			return rule.order, rule.reason
		}
	}
	return cmp.Compare(nameA.ID, nameB.ID), "indexed first"
}
