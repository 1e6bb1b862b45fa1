package picture

import (
	"context"
	"time"

	"github.com/huedex/huedex/picture/internal/format"
	"github.com/huedex/huedex/picture/internal/metadata"
)

// Revision changes when some files give truer colors or more facts than before, while
// old descriptors stay comparable. An index then reads its files once more.
const Revision = 2

// Info is what a file says about its picture.
type Info struct {
	// Format is one of [Formats], such as "jpeg".
	Format string
	// Bytes is the size of the file, even if [Decoder.Read] gave only an excerpt.
	Bytes int64
	// Width and Height are the upright picture's, before it was reduced.
	// For camera RAW they are the preview's.
	Width, Height int
	// MoreFrames is set when other frames or pages follow the first; see [Decoder.Frames].
	MoreFrames bool
	Encoding   Encoding

	// Taken is the camera's wall clock, given as UTC. It is zero when unknown.
	Taken time.Time
	// Subsecond has the digits that follow Taken's seconds, if the camera gave them.
	Subsecond string
	// Camera is the make and the model, such as "Apple iPhone 13".
	Camera string
	// Title and Keywords come from XMP and IPTC.
	Title    string
	Keywords []string
	// Rating is 1 to 5 stars, 0 for none, or -1 for a rejected picture.
	Rating int
	// MetadataBytes is about how much EXIF, XMP and IPTC the file holds.
	MetadataBytes int
}

// Encoding says how faithfully a file stores its pixels.
type Encoding = format.Encoding

// Inspect returns what [Decoder.Decode] would say about a file, from its headers alone.
func (d *Decoder) Inspect(ctx context.Context, data []byte) (Info, error) {
	r, s, err := d.open(ctx, data, WorkingSide)
	if err != nil {
		return Info{}, err
	}
	return infoOf(r, s), nil
}

func infoOf(r reader, s *Source) Info {
	info := Info{
		Format: r.format.Name, Width: s.Width, Height: s.Height, MoreFrames: s.Next != nil, Encoding: s.Encoding,
		Subsecond: s.Facts.Subsecond, MetadataBytes: s.Facts.Size, Bytes: s.FileSize,
	}
	if transposes(s.Facts.Orientation) {
		info.Width, info.Height = s.Height, s.Width
	}
	return info.with(s.Facts)
}

func (i Info) with(f metadata.Facts) Info {
	i.Taken, i.Camera = f.Taken, f.Camera
	i.Title, i.Keywords, i.Rating = f.Title, f.Keywords, f.Rating
	return i
}

// MaxSidecarBytes is the size of the largest sidecar that [Info.WithSidecar] reads.
const MaxSidecarBytes = 16 << 20

// WithSidecar returns the info with what an XMP sidecar file says. Keywords, a rating
// or a title in the sidecar replace the picture's own, since editors keep them current
// there. Its date and camera count only where the picture has none.
// On an error, the info is returned unchanged.
func (i Info) WithSidecar(xmp []byte) (Info, error) {
	if len(xmp) > MaxSidecarBytes {
		return i, &LimitError{Unit: "bytes", Limit: MaxSidecarBytes}
	}
	facts := metadata.Facts{Taken: i.Taken, Camera: i.Camera, Title: i.Title, Keywords: i.Keywords, Rating: i.Rating}
	if err := facts.ApplyXMP(xmp); err != nil {
		return i, &DamagedError{Format: "XMP", Err: err}
	}
	return i.with(facts), nil
}
