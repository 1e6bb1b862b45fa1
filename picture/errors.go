package picture

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/huedex/huedex/picture/internal/format"
)

// ErrNotPicture is the error for bytes in no picture format that we know of.
var ErrNotPicture = errors.New("not a picture")

// UnsupportedError is the error for a picture format that we know but cannot decode.
type UnsupportedError struct {
	// Kind names the format for people, such as "camera RAW" or "JPEG XL".
	Kind string
	// NeedsCodec is set when a [Decoder] with the right [Codec] would do.
	NeedsCodec bool
	// TryVips is set when libvips may read the file; see [Decoder.WithFallback].
	TryVips bool
}

func (e *UnsupportedError) Error() string {
	if e.NeedsCodec {
		return e.Kind + " is not supported by this build"
	}
	return e.Kind + " is not supported"
}

// DamagedError is the error for a file that breaks the rules of its format.
type DamagedError struct {
	// Format is as in [Info].
	Format string
	Err    error
}

func (e *DamagedError) Error() string {
	title := e.Format
	if i := slices.IndexFunc(formats, func(f format.Format) bool { return f.Name == e.Format }); i >= 0 {
		title = formats[i].Title
	}
	return fmt.Sprintf("damaged %s: %s", title, strings.TrimPrefix(e.Err.Error(), e.Format+": "))
}

func (e *DamagedError) Unwrap() error { return e.Err }

// LimitError is the error for a picture that is larger, or slower to decode, than allowed.
type LimitError struct {
	// Unit is "bytes", "pixels", "pixels on a side", "bytes of memory", "frames" or "seconds".
	Unit  string
	Limit int64
}

const (
	unitMemory  = "bytes of memory"
	unitSeconds = "seconds"
)

// Timeout reports whether the limit is that on time.
func (e *LimitError) Timeout() bool { return e.Unit == unitSeconds }

func (e *LimitError) Error() string {
	switch {
	case e.Unit == unitMemory:
		return fmt.Sprintf("over the limit of %d MiB of memory", e.Limit>>20)
	case e.Unit == "bytes" && e.Limit%(1<<20) == 0:
		return fmt.Sprintf("over the limit of %d MiB", e.Limit>>20)
	case e.Unit == "pixels" && e.Limit%1e6 == 0:
		return fmt.Sprintf("over the limit of %d megapixels", e.Limit/1e6)
	}
	return fmt.Sprintf("over the limit of %d %s", e.Limit, e.Unit)
}

// IsFault reports whether err is the fault of a file's content: it is no picture,
// damaged, unsupported or over a limit. Failed reads, cancellation, and a codec
// that is missing or could not run are not.
func IsFault(err error) bool {
	if unsupported, ok := errors.AsType[*UnsupportedError](err); ok {
		return !unsupported.NeedsCodec
	}
	_, damaged := errors.AsType[*DamagedError](err)
	_, overLimit := errors.AsType[*LimitError](err)
	return damaged || overLimit || errors.Is(err, ErrNotPicture)
}
