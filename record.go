package huedex

import (
	"cmp"
	"context"
	"image"
	"strconv"
	"time"

	"github.com/huedex/huedex/internal/ingest"
	"github.com/huedex/huedex/internal/ingest/crawl"
	"github.com/huedex/huedex/internal/search"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/picture"
)

// Source names a picture, in the index or outside it. The zero value is no picture.
type Source struct{ named search.Source }

// ID names an indexed picture by its id.
func ID(id string) Source { return Source{search.Source{Kind: search.ByID, Name: id}} }

// Key names an added picture by the caller's key.
func Key(key string) Source { return Source{search.Source{Kind: search.ByKey, Name: key}} }

// File names a picture file, which need not be indexed.
func File(path string) Source { return Source{search.Source{Kind: search.ByPath, Name: path}} }

// Bytes is a picture file's content.
func Bytes(data []byte) Source { return Source{search.Source{Kind: search.ByBytes, Data: data}} }

// Image is a decoded, upright sRGB picture.
func Image(img image.Image) Source { return Source{search.Source{Kind: search.ByImage, Image: img}} }

// Rectangle is a part of an upright picture, measured from its top left corner.
type Rectangle struct {
	X, Y, Width, Height float64
	// Percent says that the numbers are percents of the picture's width and height, and not pixels.
	Percent bool
}

// ParseRectangle reads "120,80,400,300" or "25%,25%,50%,50%".
func ParseRectangle(text string) (Rectangle, error) {
	region, err := search.ParseRegion(text)
	return Rectangle(region), err
}

// Crop names a part of the picture, for use as an example or for its palette. Its pixels must be at hand.
func (s Source) Crop(region Rectangle) Source {
	s.named.Region = (*search.Region)(&region)
	return s
}

func (s Source) String() string { return s.named.String() }

// Decode returns the pixels of a [File], [Bytes] or [Image], at most side on the long side.
// A nil decoder is the default one.
func (s Source) Decode(ctx context.Context, decoder *picture.Decoder, side int) (*picture.Picture, error) {
	return s.named.Decode(ctx, cmp.Or(decoder, new(picture.Decoder)), side)
}

func unwrapSources(sources []Source) []search.Source {
	return convertAll(sources, func(source Source) search.Source { return source.named })
}

// Record is an indexed picture. It has either a Path or a Key.
type Record struct {
	// ID stays the same when the file is moved or edited, and is never used again.
	ID string
	// Path is a file's absolute path.
	Path string
	// RAWPath is the RAW file of the same shot that lies beside a JPEG.
	RAWPath string
	// Key is the caller's own name for a picture that was added with [Index.Add].
	Key string
	// SourceURL or SourcePath says where [Index.ImportFeed] found the picture.
	SourceURL, SourcePath string
	// Host is set when the file is on another machine.
	Host string
	// Offline is set while the file's folder is absent, as on an unplugged drive, or only the cloud has the file.
	Offline bool
	// Missing is set when the file is gone. No search returns such a record.
	Missing bool
	// Hash digests the file's bytes; copies have the same.
	Hash [16]byte
	// Bytes is the file's size.
	Bytes int64
	// Format is one of [picture.Formats], such as "jpeg" or "raw".
	Format string
	// Width and Height are the upright picture's.
	Width, Height int
	// Taken is the camera's wall clock, given as UTC, or zero when unknown.
	Taken time.Time
	// Keywords, Title and Camera come from the file's metadata or its XMP sidecar. So does
	// Rating, which is 1 to 5 stars, 0 for none, or -1 for a rejected picture.
	Keywords      []string
	Title, Camera string
	Rating        int
	Tags          Tags
}

func publicRecord(roots crawl.Roots, stored store.Record) Record {
	record := Record{
		ID: stored.ID.String(), Missing: stored.Missing, Hash: stored.Hash, Bytes: stored.Bytes,
		Format: stored.Format, Width: stored.Width, Height: stored.Height,
		Taken: stored.Taken, Tags: stored.Tags,
		Keywords: convertAll(stored.Properties[ingest.Keyword], func(value Value) string { return value.Text }),
		Title:    stored.Properties.First(ingest.Title),
		Camera:   stored.Properties.First(ingest.Camera),
	}
	record.Rating, _ = strconv.Atoi(cmp.Or(stored.Properties.First(ingest.Rating), "0"))
	folder, inFolder := roots.Folder(stored.Folder)
	if !inFolder {
		record.Key = stored.Key
		record.SourceURL = stored.Properties.First(ingest.SourceURL)
		record.SourcePath = stored.Properties.First(ingest.SourcePath)
		return record
	}
	record.Path = crawl.Tree{Root: folder.Path}.Path(stored.Key)
	if key := ingest.RAWKey(stored); key != "" {
		record.RAWPath = crawl.Tree{Root: folder.Path}.Path(key)
	}
	record.Offline = folder.Offline || len(stored.Properties[ingest.InCloud]) > 0
	if folder.Host != roots.Host {
		record.Host = folder.Host
	}
	return record
}

func publicRecords(roots crawl.Roots, stored []store.Record) []Record {
	records := make([]Record, len(stored))
	for i := range stored {
		records[i] = publicRecord(roots, stored[i])
	}
	return records
}

// Get returns the record of a picture that is named by [ID], [Key] or [File].
func (ix *Index) Get(ctx context.Context, source Source) (Record, error) {
	return search.Read(ctx, ix.reader, func(s *search.Snapshot) (Record, error) {
		stored, err := s.Require(source.named)
		if err != nil {
			return Record{}, err
		}
		return publicRecord(s.Roots, stored), nil
	})
}

// List returns up to limit pictures that pass a filter, in order of id. For the
// next page, pass the last id as after.
func (ix *Index) List(ctx context.Context, filter Filter, after string, limit int) ([]Record, error) {
	afterID, valid := search.ParseID(after)
	if after != "" && !valid {
		return nil, store.Invalidf("%q is not an id", after)
	}
	limit, err := search.PageSize(limit)
	if err != nil {
		return nil, err
	}
	return search.Read(ctx, ix.reader, func(s *search.Snapshot) ([]Record, error) {
		compiled, err := s.Compile(search.Filter(filter))
		if err != nil {
			return nil, err
		}
		stored, err := s.List(store.Listing{Filter: compiled, After: afterID, Limit: limit})
		return publicRecords(s.Roots, stored), err
	})
}

// Load returns a picture's pixels, at most side on its long side. For an added
// picture they come from its reduced copy, or for a larger size from the local file that it
// was imported from, while that is unchanged.
//
// A picture that is named by id is never
// read from outside the indexed folders, even if a link leads there; that, and a
// file that is offline or on another host, gives [ErrUnavailable].
func (ix *Index) Load(ctx context.Context, source Source, side int) (*picture.Picture, error) {
	return ix.reader.Load(ctx, source.named, side)
}
