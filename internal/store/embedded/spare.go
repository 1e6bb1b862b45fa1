package embedded

import (
	"errors"
	"io"
	"os"
	"time"

	"github.com/huedex/huedex/internal/store/embedded/segment"
	"github.com/huedex/huedex/internal/store/embedded/wire"
)

// The spare is a file that repeats a recent snapshot, so that a repair can do without the
// catalog. It has a sealed header with the version and the identity, and then, sealed, the
// state and each segment's layout, marks and inline bytes. No commit waits for it.
const (
	spareHeaderSize = 64
	// spareInterval keeps a stream of small commits from writing the spare after each one.
	spareInterval = time.Second
)

// saveSpare writes the spare if this store has committed since it last did, and at least so long ago.
// A failure loses no commit, so it is only tried again later.
func (s *diskStore) saveSpare(interval time.Duration) {
	s.loading.Lock()
	defer s.loading.Unlock()
	if s.current != nil && s.spareDue.Load() && time.Since(s.spareSaved) >= interval {
		s.spareDue.Store(false)
		s.spareSaved = time.Now()
		if s.writeSpare(s.current) != nil {
			s.spareDue.Store(true)
		}
	}
}

func (s *diskStore) writeSpare(latest *snapshot) error {
	if version, identity := s.spareHeader(); identity == latest.identity && version >= latest.version {
		return nil
	}
	var header, body wire.Encoder
	header.Count(latest.version)
	header.Text(latest.identity)
	header = append(header, make([]byte, spareHeaderSize-8-len(header))...)
	body.Bytes(latest.encode())
	for _, p := range latest.parts {
		body.Bytes(p.Encode())
		body.Bytes(p.encodeMarks())
		body.Bytes(p.inline)
	}
	file, err := os.CreateTemp(s.dir, spareFile+".*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(append(header.Seal(), body.Seal()...))
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), s.path(spareFile))
}

// spareHeader returns zeros if there is no sound spare.
func (s *diskStore) spareHeader() (version int, identity string) {
	header := make([]byte, spareHeaderSize)
	if file, err := os.Open(s.path(spareFile)); err == nil {
		_, _ = io.ReadFull(file, header)
		_ = file.Close()
	}
	d := wire.Unseal(header)
	return d.Count(), d.Text()
}

// readSpare returns nil if there is no sound spare.
func (s *diskStore) readSpare() (*state, []*salvaged) {
	data, _ := os.ReadFile(s.path(spareFile))
	d := wire.Unseal(data[min(len(data), spareHeaderSize):])
	state, sound := decodeState(d.Bytes())
	if !sound {
		return nil, nil
	}
	segments := make([]*salvaged, len(state.segments))
	for i, entry := range state.segments {
		layout, sound := segment.DecodeLayout(d.Bytes())
		if !sound {
			return nil, nil
		}
		segments[i] = &salvaged{name: entry.name, layout: layout, marks: d.Bytes(), inline: d.Bytes()}
	}
	return state, segments
}
