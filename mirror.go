package huedex

import (
	"context"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/mirror"
)

// DefaultMirrorBytes is room for about three million pictures with every method.
const DefaultMirrorBytes = 10_000_000_000

// Mirror is a local copy of an index that is in PostgreSQL. Searches read it, and are then exact and
// about as fast as in an embedded index. They still see every write that any process has made.
type Mirror struct {
	// Dir holds the copy, which may be deleted at any time. Processes and databases may share
	// one Dir. The default is huedex/mirrors in [os.UserCacheDir].
	Dir string
	// MaxBytes is the most space that the copy takes. The default is [DefaultMirrorBytes].
	MaxBytes int64
	// Changed, if set, is told of each new state. It must not call the index.
	Changed func(MirrorStatus)
}

// WithMirror keeps a mirror while the index is open. It does nothing for an index in a folder.
func WithMirror(m Mirror) Option { return func(s *settings) { s.mirror = &m } }

// MirrorStatus says where searches run.
type MirrorStatus struct {
	// State is [MirrorCurrent] when they run in the mirror. In any other state, they run in the database.
	State string
	// Reason explains [MirrorTooLarge] and [MirrorFailed].
	Reason string
	// Bytes is the mirror's size.
	Bytes int64
}

// The states of a mirror. It leaves each of the last four by itself, when it can.
const (
	MirrorCurrent = mirror.Current
	// MirrorFilling is the state of a new copy.
	MirrorFilling = mirror.Filling
	// MirrorBehind is the state after a write of more pictures than a search should wait for.
	MirrorBehind   = mirror.Behind
	MirrorTooLarge = mirror.TooLarge
	MirrorFailed   = mirror.Failed
)

func (m Mirror) start(ctx context.Context, db store.Followed, resolve store.Resolver) *mirror.Mirror {
	options := mirror.Options{Dir: m.Dir, MaxBytes: m.MaxBytes, Resolve: resolve}
	if m.MaxBytes <= 0 {
		options.MaxBytes = DefaultMirrorBytes
	}
	if m.Changed != nil {
		options.Changed = func(status mirror.Status) { m.Changed(MirrorStatus(status)) }
	}
	return mirror.Start(ctx, db, options)
}

// mirrorStatus returns nil if the index has no mirror.
func (ix *Index) mirrorStatus(ctx context.Context) (*MirrorStatus, error) {
	m, mirrored := ix.reader.Store.(*mirror.Mirror)
	if !mirrored {
		return nil, nil
	}
	status, err := m.Status(ctx)
	return new(MirrorStatus(status)), err
}
