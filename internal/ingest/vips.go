package ingest

import (
	"context"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/picture"
	"github.com/huedex/huedex/picture/vips"
)

const vipsSetting = "vips"

// Notes is the part of a view that has an index's settings.
type Notes interface {
	Notes(kind string, keys []string) (map[string][]byte, error)
}

// FileDecoder returns the decoder for the user's own files, which falls back on vips if the
// index has asked for that. Where vips is not installed, the files that need it fail alone.
func FileDecoder(index Notes, base *picture.Decoder) (*picture.Decoder, error) {
	notes, err := index.Notes(settings, []string{vipsSetting})
	if err != nil || notes[vipsSetting] == nil {
		return base, err
	}
	codec, err := vips.New()
	if err != nil {
		return base.WithFallback(absentCodec{err}), nil //nolint:nilerr // Each file that needs it reports this.
	}
	return base.WithFallback(codec), nil
}

// absentCodec fails in a way that is not a file's fault, so that its picture stays as it is.
type absentCodec struct{ err error }

func (absentCodec) Decodes(string) bool { return true }

func (c absentCodec) Open(context.Context, string, []byte, int) (*picture.Source, error) {
	return nil, c.err
}

func (r *run) usesVips() bool { return r.files != r.Decoder }

// rememberVips turns the use of vips on or off.
func (p *Pipeline) rememberVips(ctx context.Context, use bool) error {
	note := store.Note{Kind: settings, Key: vipsSetting}
	if use {
		if _, err := vips.New(); err != nil {
			return err
		}
		note.Value = []byte("on")
	}
	_, err := p.Store.Apply(ctx, &store.Batch{Notes: []store.Note{note}})
	return err
}
