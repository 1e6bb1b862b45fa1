package ingest

import (
	"cmp"
	"maps"
	"strconv"
	"time"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/picture"
	"github.com/huedex/huedex/tag"
)

// The properties that come from a file's metadata, its sidecar and its partner.
const (
	Keyword = "file.keyword"
	Title   = "file.title"
	Camera  = "file.camera"
	// Rating is absent from a picture that has no stars.
	Rating = "file.rating"
	// RAW has the extension, such as CR2, of the RAW file beside a JPEG.
	RAW = "file.raw"
)

// facts are what a record takes from metadata. Unlike its properties, they are small enough to hold for every file.
type facts struct {
	// taken is in Unix seconds, or 0.
	taken              int64
	keywords           []string
	title, camera, raw string
	rating             int
}

func factsOf(info picture.Info) facts {
	return facts{
		taken:    seconds(info.Taken),
		keywords: info.Keywords, title: info.Title, camera: info.Camera, rating: info.Rating,
	}
}

// completeWith fills the gaps from another file of the same shot.
func (f *facts) completeWith(other facts) {
	f.taken = cmp.Or(f.taken, other.taken)
	f.title = cmp.Or(f.title, other.title)
	f.camera = cmp.Or(f.camera, other.camera)
	f.rating = cmp.Or(f.rating, other.rating)
	if len(f.keywords) == 0 {
		f.keywords = other.keywords
	}
}

// applyTo gives a record these facts and keeps its other properties. It reports whether that changed anything.
func (f *facts) applyTo(record *store.Record) bool {
	rating := ""
	if f.rating != 0 {
		rating = strconv.Itoa(f.rating)
	}
	properties := store.Tags{}
	maps.Copy(properties, record.Properties)
	set := func(name string, texts ...string) {
		delete(properties, name)
		for _, text := range texts {
			if text != "" {
				properties.Add(name, tag.ParseValue(text))
			}
		}
	}
	set(Keyword, f.keywords...)
	set(Title, f.title)
	set(Camera, f.camera)
	set(Rating, rating)
	set(RAW, f.raw)
	changed := !properties.Equal(record.Properties) || f.taken != seconds(record.Taken)
	record.Properties = properties
	record.Taken = timeOf(f.taken)
	return changed
}

func seconds(taken time.Time) int64 {
	if taken.IsZero() {
		return 0
	}
	return taken.Unix()
}

func timeOf(seconds int64) time.Time {
	if seconds == 0 {
		return time.Time{}
	}
	return time.Unix(seconds, 0).UTC()
}
